#!/usr/bin/env python3
"""Times the resampler beside SimpleITK and cv2.warpAffine on the CPU, or beside CuPy on a GPU."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from bench_filters import rotation
from timing import Peer, compare


def turn_of(shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The matrix and the offset of the benchmark's turn about the middle, in the order x, y, z."""
    matrix = rotation((0.1, 0.1, 0.2) if len(shape) == 3 else (0, 0, 0.245), len(shape))
    middle = (np.array(shape[::-1]) - 1) / 2
    return matrix, middle - matrix @ middle


def noise(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    return np.asarray(100 * np.random.default_rng(0).random(shape, np.float32), dtype)


def opencv_peers(shape: tuple[int, ...], threads: int) -> Iterator[Peer]:
    import cv2

    cv2.setNumThreads(threads)
    matrix = np.column_stack(turn_of(shape))
    for job, dtype, channels in (
        ("nearest", np.float32, 1),
        ("linear", np.float32, 1),
        ("nearest-uint8", np.uint8, 1),
        ("linear-int16", np.int16, 1),
        ("linear-uint8", np.uint8, 1),
        ("linear-uint8x3", np.uint8, 3),
    ):
        src = noise((*shape, channels), dtype)
        flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_LINEAR if job.startswith("linear") else cv2.INTER_NEAREST)
        yield job, f"cv2 {cv2.__version__}", partial(cv2.warpAffine, src, matrix, shape[::-1], src.copy(), flags)


def simpleitk_peers(shape: tuple[int, ...], threads: int) -> Iterator[Peer]:
    import SimpleITK as sitk

    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(threads)
    matrix, offset = turn_of(shape)
    turn = sitk.AffineTransform(matrix.ravel().tolist(), offset.tolist())
    for job, dtype, interpolator in (
        ("nearest", np.float32, sitk.sitkNearestNeighbor),
        ("linear", np.float32, sitk.sitkLinear),
        ("cubic", np.float32, sitk.sitkBSpline3),
        ("linear-int16", np.int16, sitk.sitkLinear),
    ):
        yield job, "SimpleITK", partial(sitk.Resample, sitk.GetImageFromArray(noise(shape, dtype)), turn, interpolator)


def cpu_peers(shape: tuple[int, ...], threads: int) -> Iterator[Peer]:
    return (opencv_peers if len(shape) == 2 else simpleitk_peers)(shape, threads)


def cupy_peers(shape: tuple[int, ...], _threads: int) -> Iterator[Peer]:
    import cupy
    from cupyx.scipy import ndimage

    src = cupy.random.random(shape, cupy.float32)
    dst = cupy.empty_like(src)
    matrix, offset = turn_of(shape)
    homogeneous = cupy.asarray(np.column_stack([matrix[::-1, ::-1], offset[::-1]]))

    def warp(order: int) -> None:
        ndimage.affine_transform(src, homogeneous, output=dst, order=order)
        cupy.cuda.Device().synchronize()

    for job, order in (("nearest", 0), ("linear", 1), ("cubic", 3)):
        yield job, "CuPy", partial(warp, order)


if __name__ == "__main__":
    compare("bench_resampling", cpu_peers, cupy_peers)
