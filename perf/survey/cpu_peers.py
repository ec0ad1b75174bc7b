"""The survey's jobs as OpenCV, SimpleITK and PyTorch do them on the CPU."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import oclreg
from ours import our_file, suffixes_of
from subjects import SIGMAS, Calls, Subject


def opencv(subject: Subject, folder: Path, on_gpu: bool = False) -> Calls:
    import cv2

    if subject.dims == 3:
        return {}
    cv2.setNumThreads(oclreg.threads())
    place: Any = cv2.UMat if on_gpu else np.asarray
    src, places = place(subject.array), cache(lambda: place(subject.places))
    linear = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR

    def smooth(image: Any, sigma: float) -> Any:
        taps = cv2.getGaussianKernel(2 * round(4 * sigma) + 1, sigma, cv2.CV_32F)
        return cv2.sepFilter2D(image, cv2.CV_32F, taps, taps)

    def pyramid() -> list[Any]:
        levels = [cv2.resize(smooth(src, k / 2), None, fx=1 / k, fy=1 / k) for k in (4, 2)]
        return [*levels, cv2.multiply(src, 1.0, dtype=cv2.CV_32F)]

    jobs: Calls = {
        "nearest": partial(cv2.warpAffine, src, subject.index_turn[:2], subject.size, flags=cv2.WARP_INVERSE_MAP),
        "linear": partial(cv2.warpAffine, src, subject.index_turn[:2], subject.size, flags=linear),
        "homography": partial(cv2.warpPerspective, src, subject.perspective, subject.size, flags=linear),
        "enlarge": partial(cv2.resize, src, subject.finer.size),
        "by-field": lambda: cv2.remap(src, places(), None, cv2.INTER_LINEAR),
        "pyramid": pyramid,
        "shrink": partial(cv2.resize, src, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST),
    }
    jobs |= {f"gaussian-{sigma:g}": partial(smooth, src, sigma) for sigma in SIGMAS}
    for suffix in suffixes_of(subject):
        jobs[f"write-{suffix}"] = partial(cv2.imwrite, folder / f"peer.{suffix}", src)
        jobs[f"read-{suffix}"] = partial(cv2.imread, our_file(folder, suffix), cv2.IMREAD_UNCHANGED)
    return jobs


def simpleitk(subject: Subject, folder: Path) -> Calls:
    import SimpleITK as sitk

    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(oclreg.threads())
    image: Any = oclreg.to_simpleitk(subject.image(subject.array))
    vectors = cache(lambda: sitk.Cast(oclreg.to_simpleitk(subject.image(subject.vectors)), sitk.sitkVectorFloat64))
    field = cache(lambda: sitk.DisplacementFieldTransform(sitk.Image(vectors())))

    def converted(transform: oclreg.Transform) -> Any:
        oclreg.write_transform(folder / "peer.tfm", transform)
        return sitk.ReadTransform(folder / "peer.tfm")

    turn, spline, grid = converted(subject.turn), converted(subject.spline), subject.grid
    chain = cache(lambda: sitk.CompositeTransform([turn, field(), turn.GetInverse(), spline, turn, field()]))
    finer: Any = oclreg.to_simpleitk(oclreg.Image(np.zeros(subject.finer.shape, np.uint8), subject.finer))
    other_type = sitk.sitkInt16 if subject.dtype == "float32" else sitk.sitkFloat32
    jobs: Calls = {
        "nearest": partial(sitk.Resample, image, turn, sitk.sitkNearestNeighbor),
        "linear": partial(sitk.Resample, image, turn),
        "cubic": partial(sitk.Resample, image, turn, sitk.sitkBSpline3),
        "enlarge": partial(sitk.Resample, image, finer),
        "by-spline": partial(sitk.Resample, image, spline),
        "by-field": lambda: sitk.Resample(image, field()),
        "by-chain": lambda: sitk.Resample(image, chain()),
        "shrink": partial(sitk.Shrink, image, [2] * subject.dims),
        "to-field": lambda: sitk.TransformToDisplacementField(
            spline, sitk.sitkVectorFloat32, grid.size, grid.origin, grid.spacing, grid.direction.ravel()
        ),
        "jacobian": lambda: sitk.DisplacementFieldJacobianDeterminant(vectors()),
        "invert": lambda: sitk.InvertDisplacementField(vectors()),
        "points": lambda: [spline.TransformPoint(point) for point in subject.points.tolist()],
    }
    if subject.channels == 1:
        jobs["cast"] = partial(sitk.Cast, image, other_type)
        jobs["derivative"] = partial(sitk.RecursiveGaussian, image, 3, False, 1, 1)
        jobs["prefilter"] = partial(sitk.BSplineDecomposition, sitk.Cast(image, sitk.sitkFloat32), 3)
    # ITK's recursive filter needs four voxels along each axis.
    for sigma in SIGMAS if min(subject.size) >= 4 else ():
        jobs[f"gaussian-{sigma:g}"] = partial(sitk.SmoothingRecursiveGaussian, image, sigma * np.array(grid.spacing))
    for suffix in suffixes_of(subject):
        jobs[f"write-{suffix}"] = partial(sitk.WriteImage, image, folder / f"peer.{suffix}")
        jobs[f"read-{suffix}"] = partial(sitk.ReadImage, our_file(folder, suffix))
    return jobs


def pytorch(subject: Subject, _folder: Path, on_gpu: bool = False) -> Calls:
    """Its warps get float pixels and ready coordinates for nothing."""
    import torch

    torch.set_num_threads(oclreg.threads())
    device = "cuda" if on_gpu else "cpu"

    @cache
    def inputs() -> tuple[Any, Any]:
        places = (2 * torch.from_numpy(subject.places).to(device) + 1) / torch.tensor(subject.size, device=device) - 1
        return torch.from_numpy(subject.tensor).to(device).requires_grad_(), places[None].requires_grad_()

    def forward() -> Any:
        return torch.nn.functional.grid_sample(*inputs(), align_corners=False)

    sampled = cache(forward)
    mode = "bilinear" if subject.dims == 2 else "trilinear"
    return {
        "sample": forward,
        "by-field": forward,
        "enlarge": lambda: torch.nn.functional.interpolate(inputs()[0].detach(), subject.finer.shape, mode=mode),
        "gradients": lambda: torch.autograd.grad(sampled(), inputs(), inputs()[0].detach(), retain_graph=True),
    }
