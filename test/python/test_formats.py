"""NRRD, TIFF, compression, headers that contradict themselves, `oclreg info` and interrupted writes."""

import bz2
import csv
import gzip
import os
import resource
import signal
import struct
import subprocess
import zlib
from pathlib import Path

import nibabel
import numpy as np
import phantoms as ph
import PIL.Image
import pytest
import SimpleITK as sitk

VALUES = np.random.default_rng(0).integers(-9999, 9999, (4, 5, 6)).astype("int16")
FORMATS = Path(os.environ.get("OPENCV_TEST_DATA_PATH", "/nonexistent"), "formats")


def read(oclreg, source):
    oclreg("convert", source, "out.mha")
    return sitk.ReadImage("out.mha")


def info(oclreg, path):
    return {line[:11].strip(): line[11:] for line in oclreg("info", path).stdout.splitlines()}


def numbers(text):
    return np.array(text.split(), float)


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


def test_info_describes_an_image(oclreg):
    values = np.array([[[1, np.nan, 4], [2, 2, 6]]] * 2, "float32")
    nibabel.save(nibabel.Nifti1Image(values.T, np.diag([2.0, 3, 4, 1])), "a.nii")
    assert info(oclreg, "a.nii") == {
        "type": "float32",
        "channels": "1",
        "size": "3 2 2",
        "spacing": "2 3 4",
        "origin": "0 0 0",
        "direction": "-1 0 0 0 -1 0 0 0 1",
        "axes": "RAS",
        "minimum": "1",
        "maximum": "6",
        "mean": "3",
        "not finite": "2",
    }


def test_a_transform_is_converted_and_described(oclreg):
    sitk.WriteTransform(sitk.AffineTransform((2, 0, 1, 3), (4, 5)), "a.tfm")
    oclreg("convert", "a.tfm", "a.mat")
    assert sitk.ReadTransform("a.mat").TransformPoint((1, 1)) == (6, 9)
    assert " ".join(oclreg("info", "a.mat").stdout.split()) == "transform 2D affine matrix 2 0 4 1 3 5 0 0 1"


@pytest.mark.skipif(not FORMATS.exists(), reason="OPENCV_TEST_DATA_PATH has no formats folder")
def test_other_programs_files_give_their_listed_reading(oclreg):
    for row in csv.DictReader((FORMATS / "images.csv").read_text().splitlines()):
        path = FORMATS / row["file"]
        if path.name in ("test1d_ascii.nrrd", "test_customFields.nrrd"):
            assert "one-dimensional" in oclreg("info", path, status=1).stderr
            continue
        said = info(oclreg, path)
        if row["size"] and "not finite" not in said:
            ours = [float(said[key]) for key in ("minimum", "maximum", "mean")]
            assert ours == pytest.approx([float(row[key]) for key in ("min", "max", "mean")], 1e-6, 1e-6), path
        elif path.parent.name == "nifti":
            theirs = nibabel.load(path)
            assert float(said["mean"]) == pytest.approx(np.nanmean(theirs.get_fdata())), path
            axes = numbers(said["direction"]).reshape(3, 3) * numbers(said["spacing"])
            np.testing.assert_allclose(
                np.c_[axes, numbers(said["origin"])], theirs.affine[:3] * [[-1], [-1], [1]], atol=1e-4
            )


@pytest.mark.parametrize("name", ["out.nii.gz", "out.mhd", "out.nhdr", "out.tif"])
def test_a_full_disk_keeps_the_old_files(oclreg, name):
    oclreg("convert", ph.save("old.nii", ph.oblique(VALUES)), name)
    source = ph.save("new.nii", ph.oblique(ph.texture((20, 30, 30))))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))}
    assert f"{name}: cannot be written: File too large" in oclreg("convert", source, name, status=1, **limit).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_write_leaves_a_whole_file(programs, how):
    source = ph.save("in.nii", sitk.Image(512, 512, 128, sitk.sitkUInt16))
    for _ in range(20):  # The write may be over before the signal is sent.
        Path("out.nii").write_text("old")
        with subprocess.Popen([programs / "oclreg", "convert", source, "out.nii"]) as process:
            while process.poll() is None and not any(Path().glob(".*.partial")):
                pass
            process.send_signal(signal.SIGSTOP)
            caught = any(Path().glob(".*.partial")) and Path("out.nii").stat().st_size == len("old")
            process.send_signal(how)
            process.send_signal(signal.SIGCONT)
        if caught:
            break
    assert caught
    if how == signal.SIGKILL:
        assert Path("out.nii").stat().st_size in (len("old"), Path(source).stat().st_size)
    else:
        assert sitk.ReadImage("out.nii").GetSize() == (512, 512, 128)
        assert sorted(os.listdir()) == ["in.nii", "out.nii"]
