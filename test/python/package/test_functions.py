"""Each argument reaches the library as its name says. The algorithms have their own tests."""

import pickle

import numpy as np
import oclreg
import phantoms as ph
import pytest
import SimpleITK as sitk
from oclreg import Transform
from scipy import ndimage
from users import ROOT, needs_opencl, noise, on_each_device, run_python

VOLUME = ph.oblique(noise((10, 12, 14)))
POINTS = ph.inner_points(VOLUME)


def test_filters():
    smooth = sitk.SmoothingRecursiveGaussian(VOLUME, (1, 2, 4))
    np.testing.assert_allclose(oclreg.gaussian(VOLUME, (1, 2, 4)), ph.pixels_of(smooth), atol=1e-3)
    slope = sitk.RecursiveGaussian(VOLUME, 2, True, sitk.RecursiveGaussianImageFilter.FirstOrder, 1)
    ours = oclreg.gaussian_along(VOLUME, "y", 2, order=1, normalize=True)
    np.testing.assert_allclose(ours, ph.pixels_of(slope), atol=1e-3)
    np.testing.assert_array_equal(oclreg.shrink(VOLUME, (2, 3, 1)), ph.pixels_of(sitk.Shrink(VOLUME, (2, 3, 1))))
    coefficients = ndimage.spline_filter(ph.pixels_of(VOLUME), 2)
    np.testing.assert_allclose(oclreg.bspline_prefilter(VOLUME, 2), coefficients, atol=1e-2)
    assert oclreg.cast(np.array([[-1, 2.5, 300]]), np.uint8).array.tolist() == [[0, 2, 255]]
    assert [level.shape for level in oclreg.pyramid(VOLUME, 2)] == [(5, 6, 7), (10, 12, 14)]
    (level,) = oclreg.pyramid(VOLUME, factors=[(2, 3, 1)], sigmas=[0], shrink=True)
    np.testing.assert_array_equal(level, oclreg.shrink(VOLUME, (2, 3, 1)))


def transforms():
    """Ours, each with SimpleITK's."""
    centre, matrix = ph.centre(VOLUME), np.eye(3) + noise((3, 3)) / 500
    euler, spline = ph.small_motion(VOLUME), ph.random_bspline(VOLUME)
    affine = sitk.AffineTransform(matrix.ravel().tolist(), (1, 2, 3), centre)
    field = ph.field_of(spline, VOLUME)
    ours = (
        Transform.euler((0.05, -0.04, 0.1), (3, -2, 1.5), centre),
        Transform.bspline(sitk.Compose(spline.GetCoefficientImages())),
    )
    return [
        (Transform(), sitk.Transform()),
        (Transform.translation(np.arange(3)), sitk.TranslationTransform(3, (0, 1, 2))),
        (ours[0], euler),
        (Transform.affine(ours[0].matrix[:3]), euler),
        (Transform.affine(matrix, (1, 2, 3), centre), affine),
        (Transform.similarity(2, (0, 0, 0.3)), sitk.Similarity3DTransform(2, (0, 0, 1), 0.3)),
        (ours[1], spline),
        (Transform.field(field), sitk.DisplacementFieldTransform(sitk.Cast(field, sitk.sitkVectorFloat64))),
        (Transform.compose(ours[::-1]), sitk.CompositeTransform([euler, spline])),
    ]


@pytest.mark.parametrize("index", range(9))
def test_transforms_map_and_resample_as_in_simpleitk(index):
    ours, theirs = transforms()[index]
    np.testing.assert_allclose(ours.map(POINTS), ph.mapped(theirs, POINTS), atol=1e-5)
    restored, residuals = ours.inverse_map(ours.map(POINTS))
    assert residuals.shape == (len(POINTS),)
    np.testing.assert_allclose(restored, POINTS, atol=1e-3)
    expected = ph.pixels_of(sitk.Resample(VOLUME, theirs, sitk.sitkBSpline, -5))
    assert (
        np.mean(abs(oclreg.resample(VOLUME, ours, interpolation="bspline", outside=-5).array - expected) > 0.01) < 0.002
    )


def test_pickled_transforms_give_the_same_bits():
    plate = Transform.from_landmarks(POINTS[:9], POINTS[9:18], "thin-plate", stiffness=0.5)
    members = [ours for ours, _ in transforms()]
    for transform in [*members, plate, Transform.sum([plate, members[-1]])]:
        restored = pickle.loads(pickle.dumps(transform))
        assert repr(restored) == repr(transform)
        np.testing.assert_array_equal(restored.map(POINTS), transform.map(POINTS))
        np.testing.assert_array_equal(oclreg.to_field(restored, VOLUME), oclreg.to_field(transform, VOLUME))


def test_planar_transforms():
    matrix = np.array([[1.1, 0.1, 3], [-0.2, 0.9, 4], [0.001, 0.002, 1]])
    points = noise((2, 3, 2), float)
    lifted = np.dstack([points, np.ones((2, 3))]) @ matrix.T
    homography = pickle.loads(pickle.dumps(Transform.homography(matrix)))
    np.testing.assert_allclose(homography.map(points), lifted[..., :2] / lifted[..., 2:])
    fitted = Transform.from_landmarks(points, homography.map(points), "homography").matrix
    np.testing.assert_allclose(fitted / fitted[2, 2], matrix, atol=1e-8)
    np.testing.assert_allclose(homography.inverse().map(homography.map(points)), points)
    np.testing.assert_allclose(Transform.affine(matrix[:2]).jacobian((5, 6)), matrix[:2, :2])
    np.testing.assert_allclose(Transform.euler(np.pi / 2, center=(1, 1)).map((2, 1)), (1, 2))
    assert homography.map(np.empty((0, 2))).shape == (0, 2)
    with pytest.raises(oclreg.ArgumentError, match="use homography"):
        Transform.affine(matrix)
    with pytest.raises(oclreg.ArgumentError, match="need 2 coordinates"):
        homography.map((1, 2, 3))


def test_a_transform_does_not_follow_its_array():
    vectors = np.ones((6, 7, 2), np.float32)
    field = Transform.field(vectors)
    vectors[:] = 0
    assert field.map((2, 3)).tolist() == [3, 4]


def test_fields_and_jacobians():
    grid = oclreg.Geometry((20, 30))
    scaling = Transform.affine(np.diag([1.1, 1.2]), center=grid.center)
    np.testing.assert_allclose(oclreg.jacobian_determinant(scaling, grid), 1.32, rtol=1e-6)
    np.testing.assert_allclose(oclreg.jacobian_matrices(scaling, grid).array[3, 4], (1.1, 0, 0, 1.2), atol=1e-6)
    inverse = oclreg.invert(Transform.field(oclreg.to_field(scaling, grid)), grid)
    inverse = pickle.loads(pickle.dumps(inverse))
    assert inverse.residuals.array.max() == pytest.approx(inverse.max_residual)
    assert inverse.max_residual < 1e-2
    np.testing.assert_allclose(inverse.transform.map((5, 6)), scaling.inverse().map((5, 6)), atol=1e-2)


@pytest.mark.parametrize(
    ("border", "mode"),
    [
        ("constant", "grid-constant"),
        ("replicate", "nearest"),
        ("reflect", "reflect"),
        ("mirror", "mirror"),
        ("wrap", "grid-wrap"),
    ],
)
def test_borders(border, mode):
    array = noise((7, 9), np.uint8)
    ours = oclreg.resample(array, Transform.translation((3.25, -2.5)), border=border, outside=9, dtype="float32")
    np.testing.assert_allclose(ours, ndimage.shift(array, (2.5, -3.25), float, 1, mode, 9), atol=1e-4)


def test_a_memory_limit_is_its_own_error():
    with pytest.raises(MemoryError, match="needs at least"):
        oclreg.resample(noise((100, 100)), memory=100)


@on_each_device
def test_sampler(device):
    images, points, pull = noise((1, 2, 6, 7), np.int64), noise((1, 9, 2)) / 20, noise((1, 2, 9))
    values = oclreg.sample(images, points, device=device)
    expected = ndimage.map_coordinates(images[0, 1], points[0].T[::-1], float, order=1)
    np.testing.assert_allclose(values[0, 1], expected, atol=1e-3)
    corners = oclreg.sample(images, [[[-1, -1], [9, 1]]], normalized=True, align_corners=True, border="edge")
    np.testing.assert_array_equal(corners, images[:, :, [0, -1], [0, -1]])
    by_images, by_points = oclreg.sample_gradients(images, points, pull, by_points=False, device=device)
    assert by_points is None
    # The sampler is linear in the images, so its gradient is its adjoint.
    assert np.vdot(by_images, images) == pytest.approx(np.vdot(values, pull), rel=1e-4)


def test_the_torch_sample_passes_gradcheck():
    pytest.importorskip("torch")
    assert run_python((ROOT / "samples/torch_sampler.py").read_text()).stdout.count("agree") == 4


SOURCE = """
kernel void add(global const uchar* a, global float* out, float3 by, ulong seed, float4 a_spacing, local int* pad) {
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[i] += a[i] * by.z + a_spacing.y + seed % 10;
}
kernel void blend(read_only image2d_t a, sampler_t how, global float* out) {
    out[0] = read_imagef(a, how, (float2)(1.0f, 0.5f)).x;
}"""


@needs_opencl
def test_a_kernel_reads_and_writes_arrays_at_each_run():
    a, out = np.ones((2, 4), np.uint8), np.zeros(8, np.float32)
    image = oclreg.Image(a, spacing=(1, 20))
    kernel = oclreg.Kernel(SOURCE, "add", group_size=(2, 1), timed=True)
    kernel.set(a=image, out=out, by=(0, 0, 100), seed=2**64 - 1, pad=oclreg.LocalMemory(16))
    assert kernel.run(image).milliseconds() >= 0
    assert (out == 125).all()
    a[:], out[:] = 2, 1000
    kernel.run((4, 2))
    assert (out == 1225).all()
    for arguments, cause in [
        ({"seed": -1}, "takes 1 uint64"),
        ({"seed": 1.5}, "takes 1 uint64"),
        ({"by": 1}, "takes 3 float32"),
        ({"sead": 1}, "no argument 'sead'"),
        ({"a": out}, "CV_32F"),
        ({"out": out[::2]}, "may write to 'out'"),
        ({"out": np.frombuffer(bytes(32), np.float32)}, "may write to 'out'"),
    ]:
        with pytest.raises(oclreg.ArgumentError, match=cause):
            kernel.set(**arguments)


@needs_opencl
def test_a_kernel_samples_textures_in_its_own_context():
    out = oclreg.Image.empty(oclreg.Geometry((1, 1)))
    kernel = oclreg.Kernel(SOURCE, "blend", device=oclreg.Context())
    kernel.set_normalized(a=np.array([[0, 255]], np.uint8)).set(how=oclreg.Sampler(linear=True), out=out).run(1).wait()
    assert out.array[0, 0] == pytest.approx(0.5, abs=0.01)
    with pytest.raises(oclreg.DeviceError, match=r"(?s)^cannot build.*oops"):
        oclreg.Kernel("kernel void f() { oops; }", "f")


@needs_opencl
def test_the_innermost_context_is_the_default_device():
    first, second = oclreg.Context(), oclreg.Context(oclreg.devices()[0].id)
    source = oclreg.Image(noise((8, 8)), copy=True)
    with first:
        oclreg.cast(source, "float32")
        with second:
            oclreg.cast(source, "float32")
        oclreg.cast(source, "float32")
    oclreg.cast(source, "float32", device=second)
    assert source.transfers.uploads == 2
    assert "context" not in repr(oclreg.cast(source, "float32")).split(";")[1]
    with pytest.raises(oclreg.DeviceError, match="no device 'opencl:99'"):
        oclreg.Context("opencl:99")
