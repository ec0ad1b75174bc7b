"""Files go both ways between the command and SimpleITK, nibabel and Pillow."""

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


def euler_zyx():
    transform = sitk.Euler3DTransform()
    transform.SetComputeZYX(True)
    return transform


@pytest.mark.parametrize("extension", [".tfm", ".mat"])
@pytest.mark.parametrize(
    "transform",
    [
        *(kind(n) for kind in (sitk.TranslationTransform, sitk.ScaleTransform, sitk.AffineTransform) for n in (2, 3)),
        sitk.Euler2DTransform(),
        sitk.Euler3DTransform(),
        euler_zyx(),
        sitk.Similarity2DTransform(),
        sitk.Similarity3DTransform(),
        sitk.VersorTransform(),
        sitk.VersorRigid3DTransform(),
        sitk.ScaleVersor3DTransform(),
        sitk.ScaleSkewVersor3DTransform(),
        sitk.ComposeScaleSkewVersor3DTransform(),
    ],
    ids=lambda transform: transform.GetName(),
)
def test_linear_transforms_map_as_in_itk(oclreg, transform, extension):
    random = np.random.default_rng(0)
    n = transform.GetDimension()
    if hasattr(transform, "SetCenter"):
        transform.SetCenter(random.uniform(-9, 9, n))
    transform.SetParameters(transform.GetParameters() + random.uniform(-0.3, 0.3, transform.GetNumberOfParameters()))
    sitk.WriteTransform(transform, "t" + extension)
    points = random.uniform(-50, 50, (5, n))
    oclreg("points", ph.save_points("in.csv", points), "-t", "t" + extension, "--inverse", "-o", "out.csv")
    np.testing.assert_allclose(ph.load_points("out.csv"), ph.mapped(transform, points), atol=1e-9)


@pytest.mark.parametrize("shape", [(12, 30, 32), (30, 32)])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_composites_go_both_ways(oclreg, shape, order):
    image = ph.oblique(ph.texture(shape))
    field = ph.field_transform(ph.save("field.nii.gz", ph.field_of(ph.random_bspline(image), image)))
    chain = sitk.CompositeTransform([ph.small_motion(image), ph.random_bspline(image, order), field])
    sitk.WriteTransform(chain, "in.txt")
    points = ph.inner_points(image)
    oclreg("points", ph.save_points("in.csv", points), "-t", "in.txt", "--inverse", "-o", "out.csv")
    np.testing.assert_allclose(ph.load_points("out.csv"), ph.mapped(chain, points), atol=1e-4)
    oclreg("warp", ph.save("in.nii", image), "-t", "in.txt", "-o", "out.nii", "--save-transform", "out.tfm")
    np.testing.assert_allclose(ph.mapped(sitk.ReadTransform("out.tfm"), points), ph.mapped(chain, points), atol=1e-4)


def test_ants_matrices_are_written(oclreg):
    image = ph.oblique(ph.texture((6, 7, 8)))
    sitk.WriteTransform(ph.small_motion(image), "in.tfm")
    oclreg("warp", ph.save("in.nii", image), "-t", "[in.tfm,1]", "-o", "out.nii", "--save-transform", "out.mat")
    points = ph.inner_points(image)
    there = ph.mapped(ph.small_motion(image), points)
    np.testing.assert_allclose(ph.mapped(sitk.ReadTransform("out.mat"), there), points, atol=1e-9)


@pytest.mark.parametrize("intent", ["vector", "displacement vector"])
def test_field_components_follow_the_intent_as_in_itk(oclreg, intent):
    field = nibabel.Nifti1Image(np.tile(np.float32([1, 2, 3]), (9, 9, 9, 1, 1)), np.diag([-1, -1, 1, 1]))
    field.header.set_intent(intent)
    field.to_filename("field.nii")
    points = np.array([[4.0, 4, 4]])
    oclreg("points", ph.save_points("in.csv", points), "-t", "field.nii", "--inverse", "-o", "out.csv")
    np.testing.assert_allclose(ph.load_points("out.csv"), ph.mapped(ph.field_transform("field.nii"), points))
