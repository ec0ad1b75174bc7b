#!/usr/bin/env python3
"""Times the filters and the sampler beside SimpleITK on the CPU, or beside CuPy and PyTorch on a GPU."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from timing import Peer, compare

SIGMAS = (1, 4, 16)


def simpleitk_peers(shape: tuple[int, ...], threads: int) -> Iterator[Peer]:
    import SimpleITK as sitk

    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(threads)
    image = sitk.GetImageFromArray(np.random.default_rng(0).random(shape, np.float32))
    yield "prefilter", "SimpleITK", partial(sitk.BSplineDecomposition, image, 3)
    for sigma in SIGMAS:
        yield f"gaussian-{sigma}", "SimpleITK", partial(sitk.SmoothingRecursiveGaussian, image, sigma)
    for axis, name in enumerate("xyz"):
        yield f"gaussian-4-{name}", "SimpleITK", partial(sitk.RecursiveGaussian, image, 4, direction=axis)
    yield "cast-int16", "SimpleITK", partial(sitk.Cast, image, sitk.sitkInt16)
    yield "shrink-2", "SimpleITK", partial(sitk.Shrink, image, [2] * len(shape))


def rotation(angles: tuple[float, float, float], dims: int) -> np.ndarray:
    """ITK's Euler rotation, about y, then x, then z."""
    from scipy.spatial.transform import Rotation

    return np.asarray(Rotation.from_euler("yxz", [angles[1], angles[0], angles[2]]).as_matrix()[:dims, :dims])


def gpu_peers(shape: tuple[int, ...], _threads: int) -> Iterator[Peer]:
    import cupy
    import torch
    from cupyx.scipy import ndimage

    def waiting(call: Callable[[], object]) -> Callable[[], object]:
        return lambda: (call(), torch.cuda.synchronize())

    src = cupy.random.random(shape, cupy.float32)
    dst = cupy.empty_like(src)
    yield "prefilter", "CuPy", waiting(partial(ndimage.spline_filter, src, 3, output=dst))
    for sigma in SIGMAS:
        yield f"gaussian-{sigma}", "CuPy", waiting(partial(ndimage.gaussian_filter, src, sigma, output=dst))

    for dims in range(2, len(shape) + 1):
        images = torch.rand(shape, device="cuda").reshape(-1, 1, *shape[-dims:])
        sides = np.array(shape[::-1][:dims])
        turn = rotation((0.1, 0.1, 0.2) if dims == 3 else (0, 0, 0.245), dims) * sides / sides[:, None]
        theta = torch.tensor(np.pad(turn, ((0, 0), (0, 1))), dtype=torch.float32, device="cuda")
        points = torch.nn.functional.affine_grid(theta.expand(len(images), -1, -1), list(images.shape), False)
        forward = partial(torch.nn.functional.grid_sample, images, points, align_corners=False)
        yield f"sample-{dims}d", "PyTorch", waiting(forward)
        inputs = (images.requires_grad_(), points.requires_grad_())
        backward = partial(torch.autograd.grad, forward(), inputs, torch.rand_like(images), retain_graph=True)
        yield f"gradients-{dims}d", "PyTorch", waiting(backward)


if __name__ == "__main__":
    compare("bench_filters", simpleitk_peers, gpu_peers)
