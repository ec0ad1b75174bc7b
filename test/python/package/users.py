"""What the tests of the Python package share."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import oclreg
import phantoms as ph
import pytest

ROOT = Path(__file__).parents[3]
needs_opencl = pytest.mark.skipif(not oclreg.devices(), reason="no OpenCL device")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("opencl", marks=needs_opencl)])


def run_python(code, *arguments):
    """Runs a program of its own, which must succeed."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)
    assert done.returncode == 0, done.stderr
    return done


def noise(shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).uniform(0, 100, shape).astype(dtype)


def pair(shape=(64, 72), seed=0):
    """A fixed and a moving image, and the true transform."""
    moving = oclreg.from_simpleitk(ph.oblique(ph.texture(shape, seed), (1, 1, 1.5)))
    truth = oclreg.Transform.euler(
        [0.1, -0.05, 0.05][: 2 * len(shape) - 3], (3, -2, 1)[: len(shape)], moving.geometry.center
    )
    return oclreg.resample(moving, truth, interpolation="bspline"), moving, truth


def miss(found, truth, image):
    """The greatest distance between two transforms around the middle of an image."""
    points = np.array(image.geometry.center) + np.random.default_rng(0).uniform(-10, 10, (30, image.geometry.dims))
    return np.linalg.norm(found.map(points) - truth.map(points), axis=-1).max()


def assert_same_image(a, b):
    assert (a.geometry, a.dtype, a.shape) == (b.geometry, b.dtype, b.shape)
    assert (a.frame_spacing, a.frame_origin) == (b.frame_spacing, b.frame_origin)
    np.testing.assert_array_equal(a, b)
