"""DICOM series, written from the standard or by SimpleITK."""

import json
from pathlib import Path

import dicom_files as dicom
import numpy as np
import phantoms as ph
import pytest
import SimpleITK as sitk

STORED = np.random.default_rng(0).integers(-50, 3000, (5, 6, 7)).astype("int16")
GRID = ph.oblique(STORED, (0.5, 0.75, 2.5))
COSINES = np.reshape(GRID.GetDirection(), (3, 3)).T[:2].ravel()


@pytest.fixture(autouse=True)
def gdcm(programs):
    if not (programs / "../lib/oclreg-read-dicom").exists():
        pytest.skip("built without GDCM")


def position(z):
    return np.array(GRID.TransformContinuousIndexToPhysicalPoint((0, 0, float(z))))


def write_series(change=lambda z: {}, syntax=dicom.EXPLICIT, pixels=STORED, kind=dicom.CT):
    """Neither the names nor the instance numbers are in spatial order."""
    Path("série 1").mkdir()
    for z, plane in enumerate(pixels):
        elements = {
            0x00200013: ("IS", 9 - z),
            0x00200032: ("DS", position(z)),
            0x00200037: ("DS", COSINES),
            0x00280030: ("DS", (0.75, 0.5)),
            0x00281052: ("DS", -1024),
            0x00281053: ("DS", 1),
        }
        Path(f"série 1/IM{z * 7 % len(pixels)}").write_bytes(dicom.ct_image(plane, elements | change(z), syntax, kind))
    Path("série 1/notes.txt").write_text("not DICOM")
    return "série 1"


def read(oclreg, source):
    oclreg("convert", source, "out.mha")
    return sitk.ReadImage("out.mha")


@pytest.mark.parametrize(
    ("syntax", "kind"),
    [
        (dicom.IMPLICIT, dicom.CT),
        (dicom.BIG_ENDIAN, dicom.CT),
        (dicom.EXPLICIT, dicom.MR),
        (dicom.EXPLICIT, dicom.SECONDARY_CAPTURE),
    ],
)
def test_slices_are_sorted_and_rescaled_as_in_simpleitk(oclreg, syntax, kind):
    folder = write_series(syntax=syntax, kind=kind)
    image = read(oclreg, folder)
    ph.assert_same_grid(image, GRID)
    np.testing.assert_array_equal(ph.pixels_of(image), STORED - 1024, strict=True)
    # SimpleITK sorts secondary captures by position only once the process has read a DICOM file.
    ph.assert_same_grid(read(oclreg, folder + "/IM0"), sitk.ReadImage(folder + "/IM0"))
    theirs = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(folder))
    ph.assert_same_grid(image, theirs)
    np.testing.assert_array_equal(ph.pixels_of(image), ph.pixels_of(theirs))


@pytest.mark.parametrize(("slope", "dtype"), [(0.25, "float32"), (20, "int32")])
def test_each_slice_has_its_own_slope(oclreg, slope, dtype):
    image = read(oclreg, write_series(lambda z: {0x00281053: ("DS", slope * (z + 1))}))
    expected = STORED.astype(float) * slope * np.arange(1, 6)[:, None, None] - 1024
    np.testing.assert_array_equal(ph.pixels_of(image), expected.astype(dtype), strict=True)


def test_a_tilted_gantry_leaves_every_voxel_in_its_place(oclreg):
    def tilted(z):
        return position(z) + 0.8 * z * COSINES[3:]

    folder = write_series(lambda z: {0x00200032: ("DS", tilted(z))})
    image = read(oclreg, folder)
    np.testing.assert_allclose(image.TransformIndexToPhysicalPoint((0, 2, 4)), tilted(4) + 1.5 * COSINES[3:], atol=1e-5)
    assert "sheared" in oclreg("info", folder).stdout


def test_frames_of_an_enhanced_image_are_sorted(oclreg):
    order = [3, 0, 4, 1, 2]
    shared = {
        0x00209116: ("SQ", [{0x00200037: ("DS", COSINES)}]),
        0x00289110: ("SQ", [{0x00180050: ("DS", 2.5), 0x00280030: ("DS", (0.75, 0.5))}]),
    }
    frames = [
        {
            0x00209113: ("SQ", [{0x00200032: ("DS", position(z))}]),
            0x00289145: ("SQ", [{0x00281052: ("DS", z), 0x00281053: ("DS", 1)}]),
        }
        for z in order
    ]
    elements = {0x00280008: ("IS", 5), 0x52009229: ("SQ", [shared]), 0x52009230: ("SQ", frames)}
    Path("a.dcm").write_bytes(dicom.ct_image(STORED[order], elements, sop_class=dicom.ENHANCED_CT))
    image = read(oclreg, "a.dcm")
    ph.assert_same_grid(image, GRID)
    np.testing.assert_array_equal(ph.pixels_of(image), STORED + np.arange(5)[:, None, None])


@pytest.mark.parametrize("compressor", ["JPEG2000", "JPEG"])
@pytest.mark.parametrize(("shape", "dtype"), [((40, 30), "uint16"), ((40, 30, 3), "uint8")])
def test_compressed_and_colour_files(oclreg, compressor, shape, dtype):
    values = np.random.default_rng(0).integers(0, 256, shape).astype(dtype)
    sitk.WriteImage(sitk.GetImageFromArray(values, isVector=len(shape) == 3), "a.dcm", True, compressor=compressor)
    np.testing.assert_array_equal(ph.pixels_of(read(oclreg, "a.dcm"))[0], values, strict=True)
    Path("a.dcm").write_bytes(Path("a.dcm").read_bytes()[:-300])
    assert "a.dcm: the file is truncated" in oclreg("info", "a.dcm", status=1).stderr


@pytest.mark.parametrize("model", ["RGB", "YBR_FULL", "PALETTE COLOR"])
def test_colour_models_become_rgb_as_in_simpleitk(oclreg, model):
    rng = np.random.default_rng(0)
    samples = 1 if model == "PALETTE COLOR" else 3
    fields = {2: samples, 6: int(samples == 3), 0x100: 8, 0x101: 8, 0x102: 7, 0x103: 0}
    elements = {0x00280000 + element: ("US", value) for element, value in fields.items()}
    elements |= {0x00280004: ("CS", model), 0x7FE00010: ("OW", rng.integers(0, 65536, samples * 21))}
    for colour in range(3 * (samples == 1)):
        elements |= {
            0x00281101 + colour: ("US", (256, 0, 16)),
            0x00281201 + colour: ("OW", rng.integers(0, 256, 256) * 257),
        }
    Path("a.dcm").write_bytes(dicom.ct_image(STORED[0], elements, sop_class=dicom.SECONDARY_CAPTURE))
    np.testing.assert_array_equal(ph.pixels_of(read(oclreg, "a.dcm")), ph.pixels_of("a.dcm"), strict=True)


@pytest.mark.parametrize("kind", [dicom.CT, dicom.SECONDARY_CAPTURE])
def test_one_image_without_a_position_has_simpleitks_spacing(oclreg, kind):
    elements = {0x00280030: ("DS", (2, 3)), 0x00280101: ("US", 13), 0x00280102: ("US", 12)}
    elements |= {0x00180088: ("DS", 5)} if kind == dicom.CT else {}
    Path("a.dcm").write_bytes(dicom.ct_image(STORED[0] - 2000 & 0x1FFF, elements, sop_class=kind))
    ph.assert_same_grid(read(oclreg, "a.dcm"), sitk.ReadImage("a.dcm"))
    np.testing.assert_array_equal(ph.pixels_of("out.mha")[0], STORED[0] - 2000)


def test_monochrome_1_is_inverted_as_in_simpleitk(oclreg):
    elements = {0x00280004: ("CS", "MONOCHROME1"), 0x00280103: ("US", 0)}
    Path("a.dcm").write_bytes(dicom.ct_image(abs(STORED[0]), elements))
    np.testing.assert_array_equal(ph.pixels_of(read(oclreg, "a.dcm")), ph.pixels_of("a.dcm"))


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ({0x00200032: ("DS", position(5))}, "one is missing: IM1 and IM3 are 5 mm apart"),
        ({0x00200032: ("DS", position(3))}, "IM1 and IM3 lie at the same position"),
        ({0x0020000E: ("UI", "2.25.7"), 0x0008103E: ("LO", "Scout")}, "'Scout': 1 file(s), such as IM3"),
        ({0x00200037: ("DS", (1, 0, 0, 0, 0, -1))}, "IM3 differs from IM0 in its orientation"),
        ({0x00280030: ("DS", (1, 1))}, "IM3 differs from IM0 in its pixel spacing"),
        ({0x00280010: ("US", 5)}, "IM3 differs from IM0 in its size"),
        ({0x00280010: ("US", 60000)}, "IM3: its header needs 840000 bytes"),
        ({0x00080060: ("CS", "RTDOSE")}, "IM3: a dose without a number of frames"),
        ({0x00080008: ("CS", "ORIGINAL\\MOSAIC")}, "IM3: a Siemens mosaic"),
    ],
)
def test_a_series_that_is_no_volume_is_refused_by_name(oclreg, last, cause):
    folder = write_series(lambda z: last if z == 4 else {})
    assert cause in oclreg("convert", folder, "out.nii", status=1).stderr


def test_a_slice_that_is_cut_anywhere_is_named(oclreg):
    path = Path(write_series(), "IM2")
    whole = path.read_bytes()
    for kept in [0, 60, *range(132, len(whole), 14)]:
        path.write_bytes(whole[:kept])
        said = oclreg("info", path.parent, status=1).stderr
        assert "IM2" in said or "one is missing" in said


@pytest.mark.parametrize(
    ("good", "bad"),
    [(b"\0\0UL", b"\0\0TL"), (b"\x10\0UI", b"\x10\0UH"), (b"\xff\0\xe0\x0e", b"\xff\0\xe0\x0b")],
)
def test_corruption_that_would_abort_gdcm_is_named(oclreg, good, bad):
    whole = dicom.ct_image(STORED[0], {0x00081140: ("SQ", [{0x00081155: ("UI", "2.25.3")}])})
    Path("a.dcm").write_bytes(whole.replace(good, bad, 1))
    assert "is corrupt" in oclreg("info", "a.dcm", status=1).stderr


@pytest.mark.parametrize(
    "fault", [{0x00200032: ("LO", "1\\2\\3")}, {0x00281053: ("US", 7)}, {0x00280004: ("CS", "PALETTE COLOR")}]
)
def test_a_slice_on_which_gdcm_aborts_is_an_error(oclreg, fault):
    said = oclreg("info", write_series(lambda z: fault if z == 4 else {}), status=1).stderr
    assert said.startswith("oclreg: série 1: IM3: ")
    assert said.count("\n") == 1


def test_a_file_named_as_a_photograph_is_still_dicom(oclreg):
    Path("a.png").write_bytes(dicom.ct_image(STORED[0], {}))
    np.testing.assert_array_equal(ph.pixels_of(read(oclreg, "a.png")), STORED[:1])
    Path("a.png").write_bytes(dicom.ct_image(STORED[0], {0x00280004: ("CS", "PALETTE COLOR")}))
    assert "a.png: " in oclreg("info", "a.png", status=1).stderr


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_series_is_shared_among_decoders(oclreg, threads):
    pixels = np.random.default_rng(0).integers(0, 3000, (530, 2, 3)).astype("int16")
    oclreg("convert", write_series(pixels=pixels), "out.mha", "--threads", threads)
    np.testing.assert_array_equal(ph.pixels_of("out.mha"), pixels - 1024)


def test_a_series_is_registered_and_never_written(oclreg):
    folder = write_series(pixels=1000 * ph.texture((12, 40, 40)))
    oclreg("register", folder, folder, "-o", "result", "--transform", "rigid", "--device", "cpu")
    assert json.loads(Path("result/report.json").read_text())["warped"] == "warped.nii.gz"
    assert "not written" in oclreg("convert", folder, "a.dcm", status=1).stderr
    Path("link.nii").symlink_to(folder + "/IM0")
    assert "overwrite the input" in oclreg("convert", folder, "link.nii", status=1).stderr
