"""Image files go both ways between the command and SimpleITK, nibabel and Pillow."""

import nibabel
import numpy as np
import phantoms as ph
import PIL.Image
import pytest
import SimpleITK as sitk
from scipy.spatial.transform import Rotation


@pytest.fixture
def convert(oclreg):
    def run(source, target, *flags):
        oclreg("convert", source, target, *flags)
        return target

    return run


@pytest.mark.parametrize("extension", [".nii", ".nii.gz", ".hdr", ".mha", ".mhd", ".nrrd", ".nhdr"])
@pytest.mark.parametrize(
    ("shape", "dtype", "vector"),
    [((70, 80, 90), "int16", False), ((9, 7), "uint64", False), ((4, 5, 6, 3), "float32", True)],
)
def test_images_survive_a_round_trip(convert, extension, shape, dtype, vector):
    image = ph.oblique(np.random.default_rng(0).uniform(0, 3e4, shape).astype(dtype), vector=vector)
    back = sitk.ReadImage(convert(ph.save("in" + extension, image, compress=True), "out" + extension, "--compress"))
    ph.assert_same_grid(back, image)
    np.testing.assert_array_equal(ph.pixels_of(back), ph.pixels_of(image), strict=True)


def pose(angle, spacing=(1, 2, 3), origin=(5, -6, 7)):
    return nibabel.affines.from_matvec(Rotation.from_rotvec([angle, 0.1, 0]).as_matrix() * spacing, origin)


SHEARED = pose(0.2) @ nibabel.affines.from_matvec(np.array([[1, 0, 0.4], [0, 1, 0], [0, 0, 1]]))


@pytest.mark.parametrize("units", ["mm", "micron"])
@pytest.mark.parametrize(
    ("qform_code", "sform_code", "sform"),
    [(q, s, pose(0.5, origin=(1, 2, 3))) for q in (0, 1, 2) for s in (0, 1, 2)]
    + [(1, 1, SHEARED), (0, 2, pose(0.5, spacing=(1, 1, 1))), (1, 1, pose(0.5, spacing=(-4, 4, 4)))],
)
def test_nifti_geometry_is_what_itk_reads(convert, qform_code, sform_code, sform, units):
    image = nibabel.Nifti1Image(np.ones((4, 5, 6), np.uint8), None)
    image.header.set_qform(pose(0.2), qform_code)
    image.header.set_sform(sform, sform_code)
    image.header.set_xyzt_units(units)
    image.to_filename("in.nii")
    ph.assert_same_grid(sitk.ReadImage(convert("in.nii", "out.mha")), sitk.ReadImage("in.nii"))


def test_nifti_2_and_shear_are_what_nibabel_reads(convert):
    values = np.random.default_rng(0).normal(size=(40000, 3, 2)).astype(">f4")
    values[5, 1, 1] = np.nan
    nibabel.Nifti2Image(values, SHEARED, nibabel.Nifti2Header(endianness=">")).to_filename("in.nii.gz")
    back = nibabel.load(convert("in.nii.gz", "out.nii.gz"))
    np.testing.assert_allclose(back.affine, SHEARED, atol=1e-5)
    np.testing.assert_array_equal(back.get_fdata(), values)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", mode) for mode in ("1", "L", "P", "RGB", "RGBA", "I;16")] + [("a.jpg", "RGB"), ("a.jpg", "L")],
)
def test_photographs_are_rgb_as_in_pillow(convert, name, mode):
    colours = np.random.default_rng(0).integers(0, 256, (13, 17, 3), np.uint8)
    deep = PIL.Image.fromarray(colours[..., 0] * np.uint16(201))
    (deep if mode == "I;16" else PIL.Image.fromarray(colours).convert(mode)).save(name, dpi=(300, 300))
    stored = PIL.Image.open(name)
    expected = np.array(stored.convert({"1": "L", "P": "RGB"}.get(mode, mode)))
    np.testing.assert_allclose(ph.pixels_of(convert(name, "out.mha")), expected, atol=2 if name == "a.jpg" else 0)
    assert sitk.ReadImage("out.mha").GetSpacing() == (1, 1)
    np.testing.assert_array_equal(np.array(PIL.Image.open(convert("out.mha", "out.png"))), ph.pixels_of("out.mha"))


@pytest.fixture
def imgcodecs(programs):
    if not (programs / "../lib/libopencv_oclreg_imgcodecs.so").exists():
        pytest.skip("built without imgcodecs")


@pytest.mark.parametrize(("dtype", "shape"), [("int16", (9, 7)), ("float32", (9, 7)), ("float32", (9, 7, 3))])
def test_tiff_keeps_deep_values(convert, dtype, shape):
    values = np.random.default_rng(0).normal(0, 999, shape).astype(dtype)
    source = ph.save("in.mha", sitk.GetImageFromArray(values, isVector=len(shape) == 3))
    np.testing.assert_array_equal(ph.pixels_of(convert(convert(source, "a.tif"), "out.mha")), values, strict=True)


@pytest.mark.usefixtures("imgcodecs")
@pytest.mark.parametrize("extension", [".bmp", ".ppm", ".webp"])
def test_other_photographs_go_through_imgcodecs(convert, extension):
    colours = np.random.default_rng(0).integers(0, 256, (13, 17, 3), np.uint8)
    PIL.Image.fromarray(colours).save("in" + extension, lossless=True)
    np.testing.assert_array_equal(ph.pixels_of(convert("in" + extension, "out.mha")), colours)
    np.testing.assert_array_equal(np.array(PIL.Image.open(convert("out.mha", "out" + extension))), colours)
