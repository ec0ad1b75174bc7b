"""`fuzz_seeds.py images|text|elastix FOLDER` writes a fuzzer's first inputs to FOLDER.

Its dictionary, and any other file that it needs, go to the working directory.
"""

import gzip
import json
import re
import sys
from pathlib import Path

import dicom_files as dicom
import nibabel
import numpy as np
import phantoms as ph
import PIL.Image
import SimpleITK as sitk
from elastix_files import grid_keys, write_keys

SOURCES = Path(__file__).parents[2] / "modules/oclreg_io/src"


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
    for progressive in (False, True):
        yield 6, written("s.jpg", picture.convert("RGB").save, progressive=progressive)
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


def text_and_toml(keys):
    text = Path(write_keys("s.txt", keys)).read_bytes() + b"// a comment\n"
    return text, "".join(f"{key} = {json.dumps(np.asarray(value).tolist())}\n" for key, value in keys.items()).encode()


def parameter_keys():
    base = {"NumberOfResolutions": 2, "ImageSampler": "Random", "Metric": "AdvancedMattesMutualInformation"}
    base |= {"Optimizer": "AdaptiveStochasticGradientDescent", "ResultImageFormat": "nii"}
    yield base | {"Transform": "EulerTransform", "AutomaticTransformInitialization": True, "Scales": 9}
    yield base | {"Transform": "SimilarityTransform", "ImageSampler": "Grid", "Optimizer": "StandardGradientDescent"}
    yield base | {"Transform": "AffineTransform", "ImagePyramidSchedule": [2, 2, 2, 1, 1, 1], "ErodeMask": False}
    metrics = ["AdvancedMeanSquares", "TransformBendingEnergyPenalty", "CorrespondingPointsEuclideanDistanceMetric"]
    base |= {"Registration": "MultiMetricMultiResolutionRegistration", "Metric": metrics, "Metric1Weight": 0.5}
    yield base | {"Transform": "BSplineTransform", "FinalGridSpacingInVoxels": 4, "GridSpacingSchedule": [2, 1]}


def transform_keys(image):
    dims = image.GetDimension()
    base = grid_keys(image) | {"FixedImageDimension": dims, "CenterOfRotationPoint": [1] * dims}
    corners = np.r_[np.zeros(dims), np.eye(dims).ravel()]
    nodes = {"GridSize": [2] * dims, "GridIndex": [0] * dims, "BSplineTransformSplineOrder": 1}
    for name, values, keys in [
        ("EulerTransform", [0.5] * (3 * dims - 3), {}),
        ("SimilarityTransform", [0.5] * (3 * dims - 2), {"ResultImagePixelType": "short", "Index": [1] * dims}),
        ("AffineTransform", corners[::-1], {"InitialTransformParameterFileName": "initial.txt"}),
        ("BSplineTransform", [1] * (dims * 2**dims), nodes | {"HowToCombineTransforms": "Add"}),
        ("SplineKernelTransform", corners, {"FixedImageLandmarks": corners, "SplineKernelType": "ThinPlateSpline"}),
        ("DeformationFieldTransform", 0, {"DeformationFieldFileName": "field.mha"}),
        ("TranslationTransform", "field.mha", {"UseBinaryFormatForTransformationParameters": True}),
    ]:
        yield base | {"Transform": name, "TransformParameters": values, "NumberOfParameters": np.size(values)} | keys


def elastix_seeds():
    """The same for fuzz_elastix.cpp."""
    Path("given.txt").write_text("point\n1\n1 2 3\n")
    ph.save("field.mha", sitk.Image([2] * 3, sitk.sitkVectorFloat32))
    for dims in (2, 3):
        image = ph.oblique(ph.texture((8,) * dims))
        ph.save(f"{dims}d.mha", image)
        write_keys("initial.txt", next(transform_keys(image)))
        for keys in transform_keys(image):
            yield from zip((3, 4), text_and_toml(keys), strict=True)
    for text, toml in map(text_and_toml, parameter_keys()):
        yield from [(0, text), (1, text), (2, toml)]
    yield from [(5, b"point\n2\n1 2 3\n4.5 -5 6e1\n"), (5, b"index\r\n1\r\n1 2 3\r\n")]
    yield 6, b"# vtk DataFile Version 3.0\nm\nASCII\nDATASET POLYDATA\nPOINTS 1 float\n1 2 3\nVERTICES 1 2\n1 0\n"


def dictionary(kind, folders):
    """The words in the parsers' own strings, and numbers at the edges of their types."""
    text = "".join(path.read_text() for folder in folders for path in (SOURCES / folder).glob("*.cpp"))
    words = set(re.findall(r'"([A-Za-z]\w{1,40})"', text))
    if kind == "elastix":
        keys = set(re.findall(r"\b[A-Z]\w*[a-z][A-Z]\w+\b", " ".join(re.findall(r'"(.*?)"', text))))
        words |= {rf"\x0a({key} {value})\x0a" for key in keys for value in ("2 2 2", "true")}
    return [*sorted(words), "2147483647", "4294967297", "1e308", "1e-320", "-1", "nan"]


def main(kind, corpus):
    seeds, folders = {
        "images": (image_seeds, ["image"]),
        "text": (text_seeds, ["table", "transform", "result"]),
        "elastix": (elastix_seeds, ["elastix"]),
    }[kind]
    for number, (index, content) in enumerate(seeds()):
        Path(corpus, f"seed-{number}").write_bytes(b"%d" % index + content)
    Path("dictionary").write_text("".join(f'"{word}"\n' for word in dictionary(kind, folders)))


if __name__ == "__main__":
    main(*sys.argv[1:])
