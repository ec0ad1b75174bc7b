"""The filters against SimpleITK, on oblique anisotropic grids."""

import numpy as np
import pytest
import SimpleITK as sitk

SIZES = [(53, 38, 21), (4, 5, 4), (1300, 41)]


def make_image(size):
    dims = len(size)
    rng = np.random.default_rng(size)
    steps = np.indices(size[::-1]).sum(axis=0) > sum(size) / 2.5
    image = sitk.GetImageFromArray((500 * rng.random(size[::-1]) + 1500 * steps - 1000).astype(np.float32))
    image.SetSpacing((0.7, 1.1, 2.5)[:dims])
    image.SetOrigin((-90, 12.5, 300)[:dims])
    turn = sitk.Euler3DTransform((0, 0, 0), 0.2, -0.4, 0.7) if dims == 3 else sitk.Euler2DTransform((0, 0), 0.7)
    image.SetDirection(turn.GetMatrix())
    return image


def ours(call, name, image, **job):
    dims = image.GetDimension()
    direction = np.eye(3)
    direction[:dims, :dims] = np.reshape(image.GetDirection(), (dims, dims))
    geometry = {"spacing": [*image.GetSpacing(), 1][:3], "origin": [*image.GetOrigin(), 0][:3]}
    return call(name, image=sitk.GetArrayFromImage(image), direction=direction.ravel().tolist(), **geometry, **job)


def assert_same(result, expected, tolerance=2e-5, span=2000):
    dims = expected.GetDimension()
    np.testing.assert_allclose(result["values"], sitk.GetArrayFromImage(expected), rtol=0, atol=tolerance * span)
    np.testing.assert_allclose(result["spacing"][:dims], expected.GetSpacing())
    np.testing.assert_allclose(result["origin"][:dims], expected.GetOrigin())


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("sigma", [0.3, 1, 4, 16, 250])
def test_gaussian(call, size, sigma):
    image = make_image(size)
    (result,) = ours(call, "gaussian", image, sigma=[sigma] * 3)
    assert_same(result, sitk.SmoothingRecursiveGaussian(image, sigma))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("sigma", [0.6, 3, 40])
@pytest.mark.parametrize("order", [0, 1, 2])
def test_gaussian_along_an_axis(call, size, sigma, order):
    image = make_image(size)
    for axis in range(len(size)):
        # Normalised derivatives keep the size of the image's values, so the tolerance means the same for them.
        for normalize in (0, 1):
            (result,) = ours(call, "along", image, axis=axis, sigma=sigma, order=order, normalize=normalize)
            assert_same(result, sitk.RecursiveGaussian(image, sigma, bool(normalize), order, axis))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("order", range(6))
def test_prefilter(call, size, order):
    image = make_image(size)
    (result,) = ours(call, "prefilter", image, order=order)
    assert_same(result, sitk.BSplineDecomposition(sitk.Cast(image, sitk.sitkFloat64), order))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("factors", [(1, 1, 1), (3, 3, 3), (2, 4, 3), (7, 2, 30)])
def test_shrink(call, size, factors):
    image = make_image(size)
    # ITK rounds a tie in world coordinates, which is only reliable where those are exact.
    image.SetDirection(np.eye(len(size))[::-1].ravel())
    image.SetSpacing((0.5, 1.25, 2)[: len(size)])
    (result,) = ours(call, "shrink", image, factors=factors)
    assert_same(result, sitk.Shrink(image, factors[: len(size)]), tolerance=0)


@pytest.mark.parametrize("size", SIZES)
def test_pyramid(call, size):
    image = make_image(size)
    *coarse, finest = ours(call, "pyramid", image)
    assert_same(finest, image, tolerance=0)
    for result, factor in zip(coarse, (4, 2), strict=True):
        spacing = factor * np.array(image.GetSpacing())
        origin = image.TransformContinuousIndexToPhysicalPoint([(factor - 1) / 2] * len(size))
        grid = ([side // factor for side in size], sitk.Transform(), sitk.sitkLinear, origin, spacing)
        smooth = sitk.SmoothingRecursiveGaussian(image, spacing / 2)
        assert_same(result, sitk.Resample(smooth, *grid, image.GetDirection()))
