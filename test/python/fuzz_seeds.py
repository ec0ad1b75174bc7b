"""`fuzz_seeds.py images|text FOLDER` writes the fuzzers' first inputs, by way of files in the working directory."""

import gzip
import json
import sys
from pathlib import Path

import dicom_files as dicom
import nibabel
import numpy as np
import phantoms as ph
import PIL.Image
import SimpleITK as sitk


def written(name, write, **options):
    write(name, **options)
    return Path(name).read_bytes()


def image_seeds():
    """Each seed comes with the index of its file name in fuzz_images.cpp."""
    values = np.arange(24).reshape(2, 4, 3)
    for dtype, vector in [("int16", False), ("float32", True), ("uint8", True)]:
        image = ph.oblique(values.astype(dtype), vector=vector)
        for index, name in [(0, "s.nii"), (1, "s.mha"), (2, "s.nrrd"), (4, "s.tif")]:
            for compress in (False, True):
                yield index, Path(ph.save(name, image, compress=compress)).read_bytes()
    for kind in (nibabel.Nifti1Image, nibabel.Nifti2Image):
        scaled = kind(values[..., None] / 7, np.eye(4), kind.header_class(endianness=">"), dtype=np.int16).to_bytes()
        yield from [(0, scaled), (0, gzip.compress(scaled))]
    for encoding, data in [("text", "1 2 3 4"), ("hex", "01020304")]:
        header = f"NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nline skip: 0\nbyte skip: 0\nencoding: {encoding}"
        yield 2, f"{header}\n\n{data}".encode()
    stack = {"save_all": True, "description": "ImageJ=1\nimages=2\nchannels=2\nframes=1\nunit=um\nspacing=2\n"}
    for mode in ("1", "L", "P", "RGBA"):
        picture = PIL.Image.fromarray(values.astype("uint8")).convert(mode)
        yield 3, written("s.png", picture.save)
        yield 4, written("s.tif", picture.save, append_images=[picture], **stack)
    for syntax in (dicom.IMPLICIT, dicom.EXPLICIT, dicom.BIG_ENDIAN):
        yield 5, dicom.ct_image(values[0], {0x00081140: ("SQ", [{0x00081155: ("UI", "2.25.3")}])}, syntax)


def text_seeds():
    """The same for fuzz_text.cpp."""
    for text in ['name,x,y,z\n"a,b",1,2.5,3e2\n', "Title\r\n\r\nX (mm);Y;n\r\n1,5;2,25;=1\r\n", "# c\n1 2 3\n4\t5 6\n"]:
        yield from [(0, text.encode()), (0, text.encode("utf-16"))]
    yield 1, b'fixed|moving|name\n"a b.nii"|c.nii|d\n'
    yield 2, b"1 0 2\n0 1 3\n0 0 1\n"
    for dims in (2, 3):
        grid = sitk.Image([2] * dims, sitk.sitkVectorFloat64)
        spline = sitk.BSplineTransform(dims, 1)
        linear = [sitk.AffineTransform(dims), sitk.ScaleTransform(dims), ph.small_motion(grid)]
        linear += [sitk.Similarity2DTransform(), sitk.ScaleSkewVersor3DTransform()][dims - 2 : dims - 1]
        others = [spline, sitk.DisplacementFieldTransform(grid), sitk.CompositeTransform([linear[0], spline])]
        yield from [(2, written("s.tfm", each.WriteTransform)) for each in linear + others]
        yield from [(3, written("s.mat", each.WriteTransform)) for each in linear]
    plane = {"size": [2, 3], "spacing": [1, 1], "origin": [0, 0], "direction": [[1, 0], [0, 1]]}
    yield 4, json.dumps({"chain": [], "fixed": plane, "moving": plane}).encode()


if __name__ == "__main__":
    for number, (index, content) in enumerate({"images": image_seeds, "text": text_seeds}[sys.argv[1]]()):
        Path(sys.argv[2], f"seed-{number}").write_bytes(b"%d" % index + content)
