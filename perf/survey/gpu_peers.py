"""The survey's jobs as CuPy does them, with the data on the card."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from subjects import SIGMAS, Calls, Subject


def cupy(subject: Subject, _folder: Path) -> Calls:
    import cupy as cp
    from cupyx.scipy import ndimage

    dims = subject.dims
    src = cp.asarray(subject.array)
    planes = [cp.ascontiguousarray(src[..., k]) for k in range(subject.channels)] if subject.channels > 1 else [src]
    order = [*reversed(range(dims)), dims]
    turn = cp.asarray(subject.index_turn[np.ix_(order, order)])
    places = cache(lambda: cp.ascontiguousarray(cp.moveaxis(cp.asarray(subject.places), -1, 0)[::-1]))

    def each(function: Any, *arguments: Any, **options: Any) -> list[Any]:
        return [function(plane, *arguments, **options) for plane in planes]

    jobs: Calls = {
        "nearest": partial(each, ndimage.affine_transform, turn, order=0),
        "linear": partial(each, ndimage.affine_transform, turn, order=1),
        "cubic": partial(each, ndimage.affine_transform, turn, order=3),
        "enlarge": partial(each, ndimage.zoom, 1.2, order=1),
        "by-field": lambda: each(ndimage.map_coordinates, places(), order=1),
        "derivative": partial(each, ndimage.gaussian_filter1d, 3, dims - 2, 1, output=cp.float32),
        "prefilter": partial(each, ndimage.spline_filter, output=cp.float32),
        "cast": partial(src.astype, cp.int16 if subject.dtype == "float32" else cp.float32),
        "shrink": lambda: src[(slice(None, None, 2),) * dims].copy(),
    }
    for sigma in SIGMAS:
        jobs[f"gaussian-{sigma:g}"] = partial(each, ndimage.gaussian_filter, sigma, output=cp.float32)
    return jobs
