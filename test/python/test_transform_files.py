"""Transform files go both ways between the command and SimpleITK."""

import nibabel
import numpy as np
import phantoms as ph
import pytest
import SimpleITK as sitk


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


def test_a_transform_is_converted_and_described(oclreg):
    sitk.WriteTransform(sitk.AffineTransform((2, 0, 1, 3), (4, 5)), "a.tfm")
    oclreg("convert", "a.tfm", "a.mat")
    assert sitk.ReadTransform("a.mat").TransformPoint((1, 1)) == (6, 9)
    assert " ".join(oclreg("info", "a.mat").stdout.split()) == "transform 2D affine matrix 2 0 4 1 3 5 0 0 1"
