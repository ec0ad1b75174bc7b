"""NRRD, TIFF, compression, and headers that contradict themselves."""

import bz2
import gzip
import struct
import zlib
from pathlib import Path

import nibabel
import numpy as np
import phantoms as ph
import PIL.Image
import pytest
import SimpleITK as sitk

VALUES = np.random.default_rng(0).integers(-9999, 9999, (4, 5, 6)).astype("int16")


def read(oclreg, source):
    oclreg("convert", source, "out.mha")
    return sitk.ReadImage("out.mha")


@pytest.mark.parametrize(
    ("encoding", "data"),
    [
        ("raw\nbyte skip: 3", b"abc" + VALUES.astype(">i2").tobytes()),
        ("gzip\nline skip: 1\nbyte skip: 3", b"a line\n" + gzip.compress(b"abc" + VALUES.astype(">i2").tobytes())),
        ("bzip2", bz2.compress(VALUES.astype(">i2").tobytes())),
        ("hex", VALUES.astype(">i2").tobytes().hex().encode()),
        ("text", " ".join(map(str, VALUES.ravel())).encode()),
    ],
    ids=["raw", "gzip", "bzip2", "hex", "text"],
)
def test_big_endian_nrrd_in_ras_with_each_encoding(oclreg, encoding, data):
    header = (
        "NRRD0005\n# a comment\ntype: short\ndimension: 3\nspace: RAS\nsizes: 6 5 4\nendian: big\nkey:=a: b\n"
        f"space directions: (0,2,0) (3,0,0) (0,0,-4)\nspace origin: (1,2,3)\nencoding: {encoding}\n\n"
    )
    Path("a.nrrd").write_bytes(header.replace("\n", "\r\n").encode() + data)
    image = read(oclreg, "a.nrrd")
    np.testing.assert_array_equal(ph.pixels_of(image), VALUES, strict=True)
    assert image.TransformIndexToPhysicalPoint((1, 1, 1)) == (-4, -4, -1)
    Path("a.nrrd").write_bytes(Path("a.nrrd").read_bytes()[:-40])
    assert "truncated" in oclreg("info", "a.nrrd", status=1).stderr


@pytest.mark.parametrize(
    "axes",
    [
        "dimension: 4\nsizes: 3 2 5 4\nspace: LAS\nspace directions: (1,0,0) (0,2,0) (0,0,3) none\n"
        "kinds: space space space list\nspace origin: (1,2,3)",
        "dimension: 3\nsizes: 6 5 4\nspacings: 2 -3 nan",
        "dimension: 3\nsizes: 6 5 4\nspacings: 2 3 4\naxis mins: 5 6 7\ncenters: cell cell cell",
    ],
)
def test_nrrd_axes_are_what_itk_reads(oclreg, axes):
    Path("a.nrrd").write_bytes(
        f"NRRD0004\ntype: short\nendian: little\nencoding: raw\n{axes}\n\n".encode() + VALUES.tobytes()
    )
    ph.assert_same_grid(read(oclreg, "a.nrrd"), sitk.ReadImage("a.nrrd"))
    np.testing.assert_array_equal(ph.pixels_of("out.mha"), ph.pixels_of("a.nrrd"))


@pytest.mark.parametrize("flags", [[], ["--compress"]])
@pytest.mark.parametrize(
    ("dtype", "shape"), [("uint16", (3, 700, 400)), ("float32", (4, 9, 7)), ("uint8", (2, 9, 7, 3))]
)
def test_tiff_stacks_go_both_ways(oclreg, dtype, shape, flags):
    values = np.random.default_rng(0).uniform(0, 255, shape).astype(dtype)
    stack = sitk.GetImageFromArray(values, isVector=len(shape) == 4)
    stack.SetSpacing((0.5, 0.25, 1))
    oclreg("convert", ph.save("in.tif", stack, compress=bool(flags)), "out.tif", *flags)
    for image in (read(oclreg, "in.tif"), sitk.ReadImage("out.tif")):
        ph.assert_same_grid(image, stack)
        np.testing.assert_array_equal(ph.pixels_of(image), values, strict=True)


@pytest.mark.parametrize(
    ("mode", "compression"),
    [("1", "group4"), ("P", "tiff_lzw"), ("CMYK", "raw"), ("YCbCr", "jpeg"), ("RGBA", "packbits"), ("I;16B", "raw")],
)
def test_a_tiff_page_is_a_photograph_as_in_pillow(oclreg, mode, compression):
    colours = PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (13, 17, 3), np.uint8))
    picture = PIL.Image.fromarray(VALUES[0].astype(">u2")) if mode == "I;16B" else colours.convert(mode)
    picture.save("a.tif", compression=compression, dpi=(300, 300))
    stored = PIL.Image.open("a.tif")
    expected = stored if mode in ("RGBA", "I;16B") else stored.convert("L" if mode == "1" else "RGB")
    image = read(oclreg, "a.tif")
    np.testing.assert_allclose(ph.pixels_of(image), np.array(expected), atol=2 if mode == "YCbCr" else 0)
    assert image.GetSpacing() == (1, 1)


def test_a_big_endian_tiff_of_tiles_and_planes(oclreg):
    planes = np.random.default_rng(0).integers(0, 65536, (3, 32, 32)).astype(">u2")
    tiles = planes.reshape(3, 2, 16, 2, 16).transpose(0, 1, 3, 2, 4).tobytes()
    tables = struct.pack(">24I", *range(8, 8 + len(tiles), 512), *[512] * 12)
    tags = {256: 20, 257: 18, 258: 16, 262: 2, 277: 3, 284: 2, 322: 16, 323: 16}
    entries = [struct.pack(">HHIHxx", tag, 3, 1, value) for tag, value in tags.items()]
    entries += [struct.pack(">HHII", 324 + i, 4, 12, 8 + len(tiles) + 48 * i) for i in range(2)]
    start = b"MM\0*" + struct.pack(">I", 8 + len(tiles + tables))
    Path("a.tif").write_bytes(start + tiles + tables + b"\0\x0a" + b"".join(entries) + bytes(4))
    np.testing.assert_array_equal(ph.pixels_of(read(oclreg, "a.tif")), planes.transpose(1, 2, 0)[:18, :20])


def save_pages(pages, **options):
    first, *others = map(PIL.Image.fromarray, pages)
    first.save("a.tif", save_all=True, append_images=others, **options)
    return "a.tif"


def test_an_imagej_hyperstack_has_channels_slices_and_frames(oclreg):
    values = np.random.default_rng(0).integers(0, 999, (4, 3, 2, 5, 6)).astype("uint16")
    description = "ImageJ=1.54f\nimages=24\nchannels=2\nslices=3\nframes=4\nunit=micron\nspacing=5\n"
    image = read(oclreg, save_pages(values.reshape(-1, 5, 6), description=description, resolution=2, resolution_unit=1))
    np.testing.assert_array_equal(ph.pixels_of(image), np.moveaxis(values, 2, -1))
    np.testing.assert_allclose(image.GetSpacing(), (5e-4, 5e-4, 5e-3, 1))


@pytest.mark.parametrize(
    ("sizes", "description", "cause"),
    [
        ((4, 4, 2), "", "page 3 differs"),
        ((4, 4), "ImageJ=1\nimages=9\n", "promises 9 pages"),
        ((4, 4), '<OME><Pixels SizeC="2" SizeT="1">', "OME-TIFF"),
    ],
)
def test_pages_that_are_no_volume_are_refused(oclreg, sizes, description, cause):
    name = save_pages([np.zeros((n, n), "uint8") for n in sizes], description=description)
    assert cause in oclreg("info", name, status=1).stderr


def mixed_volume():
    """Noise, zeros and runs, so that deflate uses every kind of block and ends them at every bit."""
    rng = np.random.default_rng(0)
    values = rng.integers(0, 256, (24, 512, 512)) // rng.choice([1, 3, 40, 256], (24, 1, 1))
    return np.concatenate([values, np.repeat(values[..., :16], 32, axis=2)]).astype("uint8")


@pytest.mark.parametrize(("name", "marker", "bits"), [("a.mha", b"LOCAL\n", 15), ("a.nrrd", b"\n\n", 31)])
def test_a_long_stream_is_one_stream_on_any_number_of_threads(oclreg, name, marker, bits):
    values = mixed_volume()
    source = ph.save("in.nii", sitk.GetImageFromArray(values))
    oclreg("convert", source, name, "--compress", "--threads", 3)
    oclreg("convert", source, "one-" + name, "--compress", "--threads", 1)
    assert Path(name).read_bytes() == Path("one-" + name).read_bytes()
    assert zlib.decompress(Path(name).read_bytes().split(marker, 1)[1], bits) == values.tobytes()
    np.testing.assert_array_equal(ph.pixels_of(name), values)


@pytest.mark.parametrize(("levels", "dtype"), [(2.5, "uint8"), (6, "int16"), (12, "float32"), (4000, "int16")])
def test_compression_is_within_a_tenth_of_simpleitks(oclreg, levels, dtype):
    values = np.floor(np.kron(levels * ph.texture((48, 64, 64)), np.ones((1, 2, 2)))).astype(dtype)
    oclreg("convert", ph.save("theirs.nii.gz", sitk.GetImageFromArray(values)), "ours.nii.gz")
    assert Path("ours.nii.gz").stat().st_size < 1.1 * Path("theirs.nii.gz").stat().st_size
    np.testing.assert_array_equal(np.asarray(nibabel.load("ours.nii.gz").dataobj).T, values)


@pytest.mark.parametrize(
    ("field", "value", "doubt"),
    [
        ("descrip", b"sound", ""),
        ("qoffset_x", 30, "the qform and the sform disagree; as in ITK, the sform is used"),
        ("pixdim", [1, 1, 1, 7, 1, 1, 1, 1], "pixdim and the sform disagree"),
        ("bitpix", 8, "bitpix is 8"),
        ("dim", [3, 6, 5, 2, 1, 1, 1, 1], "120 bytes longer"),
    ],
)
def test_a_nifti_header_that_contradicts_itself_is_said_to(oclreg, field, value, doubt):
    whole = Path(ph.save("a.nii", ph.oblique(VALUES))).read_bytes()
    header = nibabel.Nifti1Header(whole[:348])
    header[field] = value
    Path("a.nii").write_bytes(header.binaryblock + whole[348:])
    said = oclreg("convert", "a.nii", "out.mha").stderr
    assert ("a.nii: " in said and doubt in said) if doubt else said == ""
    ph.assert_same_grid(sitk.ReadImage("out.mha"), sitk.ReadImage("a.nii"))
