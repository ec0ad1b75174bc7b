"""Images, transforms and points with known truth, made by SimpleITK."""

from pathlib import Path

import numpy as np
import SimpleITK as sitk
from scipy import ndimage
from scipy.spatial.transform import Rotation


def texture(shape: tuple[int, ...], seed: int = 0) -> np.ndarray:
    """Smooth blobs from 0 to 1 that fade out towards the edge."""
    noise = np.random.default_rng(seed).normal(size=shape)
    blobs = ndimage.gaussian_filter(noise, 2) + 4 * ndimage.gaussian_filter(noise, 5)
    blobs = (blobs - blobs.min()) / np.ptp(blobs)
    radius = np.sqrt(sum(axis**2 for axis in np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij")))
    return np.asarray(blobs * np.clip(6 * (0.95 - radius), 0, 1), np.float32)


def oblique(pixels: np.ndarray, spacing: tuple[float, ...] = (1, 1, 3), vector: bool = False) -> sitk.Image:
    image = sitk.GetImageFromArray(pixels, isVector=vector)
    n = image.GetDimension()
    turn = Rotation.from_rotvec([0.2, -0.1, 0.3] if n == 3 else [0, 0, 0.3]).as_matrix()
    image.SetDirection(turn[:n, :n].ravel())
    image.SetSpacing(spacing[:n])
    image.SetOrigin((-20, 11, 5)[:n])
    return image


def centre(image: sitk.Image) -> tuple[float, ...]:
    return tuple(image.TransformContinuousIndexToPhysicalPoint([(n - 1) / 2 for n in image.GetSize()]))


def small_motion(image: sitk.Image) -> sitk.Transform:
    if image.GetDimension() == 2:
        return sitk.Euler2DTransform(centre(image), 0.1, (3, -2))
    return sitk.Euler3DTransform(centre(image), 0.05, -0.04, 0.1, (3, -2, 1.5))


def random_bspline(image: sitk.Image, order: int = 3) -> sitk.Transform:
    spline = sitk.BSplineTransformInitializer(image, [3] * image.GetDimension(), order)
    spline.SetParameters(np.random.default_rng(1).normal(0, 1.5, spline.GetNumberOfParameters()))
    return spline


def field_of(transform: sitk.Transform, grid: sitk.Image) -> sitk.Image:
    geometry = grid.GetSize(), grid.GetOrigin(), grid.GetSpacing(), grid.GetDirection()
    return sitk.TransformToDisplacementField(transform, sitk.sitkVectorFloat32, *geometry)


def field_transform(path: str) -> sitk.Transform:
    return sitk.DisplacementFieldTransform(sitk.ReadImage(path, sitk.sitkVectorFloat64))


def inner_points(image: sitk.Image, count: int = 40) -> np.ndarray:
    indices = np.random.default_rng(2).uniform(0.3, 0.7, (count, image.GetDimension())) * image.GetSize()
    return np.array([image.TransformContinuousIndexToPhysicalPoint(index) for index in indices])


def mapped(transform: sitk.Transform, points: np.ndarray) -> np.ndarray:
    return np.array([transform.TransformPoint(point) for point in points])


def save_points(path: str, points: np.ndarray) -> str:
    np.savetxt(path, points, delimiter=",", header=",".join("xyz"[: points.shape[1]]), comments="")
    return path


def load_points(path: str) -> np.ndarray:
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def save(path: str, image: sitk.Image, compress: bool = False) -> str:
    sitk.WriteImage(image, path, compress)
    return path


def pixels_of(source: sitk.Image | str | Path) -> np.ndarray:
    return np.asarray(sitk.GetArrayFromImage(source if isinstance(source, sitk.Image) else sitk.ReadImage(str(source))))


def assert_same_grid(image: sitk.Image, expected: sitk.Image) -> None:
    assert image.GetSize() == expected.GetSize()
    np.testing.assert_allclose(image.GetSpacing(), expected.GetSpacing(), rtol=1e-5)
    np.testing.assert_allclose(image.GetOrigin(), expected.GetOrigin(), rtol=1e-5, atol=1e-5)
    np.testing.assert_allclose(image.GetDirection(), expected.GetDirection(), atol=1e-5)
