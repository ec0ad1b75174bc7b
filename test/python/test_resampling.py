"""Every interpolator with every transform against SimpleITK, on oblique grids with unequal spacings."""

import os

import numpy as np
import phantoms as ph
import pytest
import SimpleITK as sitk
from scipy.interpolate import RBFInterpolator
from scipy.spatial.transform import Rotation

INTERPOLATORS = {
    "nearest": (["nearest"], sitk.sitkNearestNeighbor),
    "linear": (["linear"], sitk.sitkLinear),
    "label": (["label"], sitk.sitkLabelLinear),
    "bspline0": (["bspline", "--order", 0], sitk.sitkNearestNeighbor),
    **{f"bspline{k}": (["bspline", "--order", k], getattr(sitk, f"sitkBSpline{k}")) for k in range(1, 6)},
}
SIMPLE = ["translation", "euler", "similarity", "affine", "bspline1", "bspline2", "bspline3", "field"]
TRANSFORMS = [*SIMPLE, "aligned-bspline", "aligned-field", "thin-plate", "composed", "added", "homography"]
OUTSIDE = 9


def world_points(grid):
    return ph.pixels_of(sitk.PhysicalPointSource(sitk.sitkVectorFloat64, *geometry_of(grid)))


def geometry_of(grid):
    return grid.GetSize(), grid.GetOrigin(), grid.GetSpacing(), grid.GetDirection()


def tabulated(function, grid):
    """A mapping that SimpleITK lacks, as its exact values at the voxels of the grid."""
    points = world_points(grid).reshape(-1, grid.GetDimension())
    field = sitk.GetImageFromArray((function(points) - points).reshape(world_points(grid).shape), isVector=True)
    field.CopyInformation(grid)
    return sitk.DisplacementFieldTransform(field)


def target_grid(source):
    """Turned against the source, and partly beyond it."""
    n = source.GetDimension()
    grid = sitk.Image((37, 22, 11)[:n], sitk.sitkUInt8)
    grid.SetSpacing((0.7, 1.3, 2.1)[:n])
    grid.SetDirection(Rotation.from_rotvec([-0.1, 0.2, 0.1] if n == 3 else [0, 0, -0.2]).as_matrix()[:n, :n].ravel())
    grid.SetOrigin(np.subtract(ph.centre(source), ph.centre(grid)) + 0.123)
    return grid


def itk_transform(kind, source, grid):
    n, middle = source.GetDimension(), ph.centre(source)
    if kind == "translation":
        return sitk.TranslationTransform(n, (1.3, -2.1, 0.7)[:n])
    if kind == "similarity" and n == 2:
        return sitk.Similarity2DTransform(1.1, 0.3, (1, 2), middle)
    if kind == "similarity":
        return sitk.Similarity3DTransform(1.1, (1, 2, 3), 0.3, (1, 2, -1), middle)
    if kind == "affine":
        matrix = np.eye(n) + np.random.default_rng(3).normal(0, 0.1, (n, n))
        return sitk.AffineTransform(matrix.ravel(), (1, 2, -1)[:n], middle)
    if kind == "aligned-bspline":
        return ph.random_bspline(grid)
    return ph.small_motion(source) if kind == "euler" else ph.random_bspline(source, int(kind[-1]))


def make_transform(kind, source, grid):
    """Writes a transform. Returns the arguments that name it, and the same mapping for SimpleITK."""
    if kind.endswith("field"):
        ph.save("field.mha", ph.field_of(ph.random_bspline(source), source if kind == "field" else grid))
        return ["-t", "field.mha"], ph.field_transform("field.mha")
    if kind == "thin-plate":
        fixed = ph.inner_points(source, 12)
        moving = fixed + np.random.default_rng(4).normal(0, 0.3, fixed.shape)
        kernel = "linear" if grid.GetDimension() == 3 else "thin_plate_spline"
        files = ["--fixed-points", ph.save_points("f.csv", fixed), "--moving-points", ph.save_points("m.csv", moving)]
        return [*files, "--fit", kind], tabulated(RBFInterpolator(fixed, moving, kernel=kernel, degree=1), grid)
    if kind == "homography":
        matrix = np.array([[1.05, 0.1, -2], [-0.05, 0.95, 1], [0.002, -0.001, 1]])
        np.savetxt("homography.txt", matrix)

        def project(points):
            rays = points @ matrix[:, :2].T + matrix[:, 2]
            return rays[:, :2] / rays[:, 2:]

        return ["-t", "homography.txt"], tabulated(project, grid)
    if kind in ("composed", "added"):
        flags, parts = zip(
            *(make_transform(part, source, grid) for part in ("bspline3", "euler", "field")), strict=True
        )
        arguments = [flag for pair in flags for flag in pair]
        if kind == "composed":
            return arguments, sitk.CompositeTransform(parts[::-1])
        return [*arguments, "--add"], tabulated(lambda p: sum(ph.mapped(part, p) for part in parts) - 2 * p, grid)
    transform = itk_transform(kind, source, grid)
    sitk.WriteTransform(transform, f"{kind}.tfm")
    return ["-t", f"{kind}.tfm"], transform


def cases():
    """PoCL takes a second to compile each pair, so OpenCL gets a fifth of them unless OCLREG_TEST_ALL_PAIRS=1."""
    for dims in (2, 3):
        for row, kind in enumerate(TRANSFORMS if dims == 2 else TRANSFORMS[:-1]):
            yield "cpu", dims, kind, list(INTERPOLATORS)
            some = list(INTERPOLATORS)[(row + dims) % 5 :: 5]
            yield "opencl", dims, kind, list(INTERPOLATORS) if os.environ.get("OCLREG_TEST_ALL_PAIRS") == "1" else some


@pytest.mark.parametrize(("device", "dims", "kind", "interpolators"), list(cases()))
def test_warp_agrees_with_simpleitk(oclreg, device, dims, kind, interpolators):
    required = os.environ.get("OCLREG_TEST_REQUIRE_OPENCL") == "1"
    if device == "opencl" and not required and "opencl:0" not in oclreg("devices").stdout:
        pytest.skip("no OpenCL device")
    noise = np.random.default_rng(0).random((9, 26, 24)[-dims:], np.float32)
    images = {"values": ph.oblique(noise, (1.1, 0.9, 3)), "labels": ph.oblique(np.uint8(4 * noise), (1.1, 0.9, 3))}
    grid = target_grid(images["values"])
    arguments, transform = make_transform(kind, images["values"], grid)
    arguments += ["-r", ph.save("grid.mha", grid), "--outside", OUTSIDE, "--device", device]
    for name in interpolators:
        flags, interpolator = INTERPOLATORS[name]
        source = images["labels" if name == "label" else "values"]
        oclreg("warp", ph.save("in.mha", source), "-o", "out.mha", "--interpolation", *flags, *arguments)
        expected = ph.pixels_of(sitk.Resample(source, grid, transform, interpolator, OUTSIDE)).astype(float)
        assert 0.02 < np.mean(expected == OUTSIDE) < 0.7
        # A point within rounding of a threshold may fall on either side.
        assert np.count_nonzero(np.abs(ph.pixels_of("out.mha") - expected) > 1e-4) <= 1, name


@pytest.mark.parametrize("kind", [*SIMPLE, "composed"])
def test_points_agree_with_simpleitk_in_double_precision(oclreg, kind):
    source = ph.oblique(np.zeros((9, 26, 24), np.uint8))
    arguments, transform = make_transform(kind, source, target_grid(source))
    points = ph.centre(source) + np.random.default_rng(5).uniform(-18, 18, (200, 3))
    oclreg("points", ph.save_points("in.csv", points), "-o", "out.csv", "--inverse", *arguments)
    np.testing.assert_allclose(ph.load_points("out.csv"), ph.mapped(transform, points), rtol=0, atol=1e-7)
