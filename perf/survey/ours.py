"""The survey's jobs as oclreg does them."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import oclreg
from subjects import SIGMAS, Calls, Subject


def image_jobs(subject: Subject, device: str | oclreg.Context, resident: bool = True) -> Calls:
    """Unless the pixels are `resident`, each call starts from a host array."""
    kept = subject.image(subject.array)

    def image() -> oclreg.Image:
        return kept if resident else oclreg.Image(subject.array, subject.grid)

    def warp(transform: oclreg.Transform, grid: oclreg.Geometry = subject.grid) -> oclreg.Image:
        return oclreg.resample(image(), transform, grid, device=device)

    jobs: Calls = {
        "nearest": lambda: oclreg.resample(image(), subject.turn, interpolation="nearest", device=device),
        "linear": lambda: warp(subject.turn),
        "cubic": lambda: oclreg.resample(image(), subject.turn, interpolation="bspline", device=device),
        "label": lambda: oclreg.resample(image(), subject.turn, interpolation="label", device=device),
        "enlarge": lambda: warp(oclreg.Transform(), subject.finer),
        "by-spline": lambda: warp(subject.spline),
        "by-field": lambda: warp(subject.field),
        "by-chain": lambda: warp(oclreg.Transform.compose(subject.chain)),
        "derivative": lambda: oclreg.gaussian_along(image(), "y", 3, order=1, device=device),
        "prefilter": lambda: oclreg.bspline_prefilter(image(), device=device),
        "pyramid": lambda: oclreg.pyramid(image(), device=device),
        "cast": lambda: oclreg.cast(image(), "int16" if subject.dtype == "float32" else "float32", device=device),
        "shrink": lambda: oclreg.shrink(image(), 2, device=device),
    }

    moved = cache(lambda: subject.image(oclreg.resample(kept, subject.spline, device="cpu").array))
    jobs["rigid"] = lambda: oclreg.register(image(), moved(), "rigid", device=device)
    jobs["deformable"] = lambda: oclreg.register(image(), moved(), device=device)

    def smooth(sigma: float) -> oclreg.Image:
        return oclreg.gaussian(image(), sigma * np.array(subject.grid.spacing), device=device)

    jobs |= {f"gaussian-{sigma:g}": partial(smooth, sigma) for sigma in SIGMAS}
    if subject.dims == 2:
        jobs["homography"] = partial(warp, oclreg.Transform.homography(subject.perspective))
    return jobs


def transform_jobs(subject: Subject, device: str | oclreg.Context) -> Calls:
    return {
        "to-field": lambda: oclreg.to_field(subject.spline, subject.grid, device=device),
        "jacobian": lambda: oclreg.jacobian_determinant(subject.field, subject.grid, device=device),
        "jacobians": lambda: oclreg.jacobian_matrices(subject.field, subject.grid, device=device),
        "invert": lambda: oclreg.invert(subject.field, subject.grid, device=device),
    }


def host_jobs(subject: Subject, folder: Path) -> Calls:
    """These start and end on the host, whatever the device."""
    jobs: Calls = {
        "sample": lambda: oclreg.sample(subject.tensor, subject.places[None], device="cpu"),
        "gradients": lambda: oclreg.sample_gradients(
            subject.tensor, subject.places[None], subject.tensor, device="cpu"
        ),
        "points": lambda: subject.spline.map(subject.points),
        "points-back": lambda: subject.spline.inverse_map(subject.points),
    }
    image = subject.image(subject.array)
    for suffix in suffixes_of(subject):
        jobs[f"write-{suffix}"] = partial(oclreg.write, our_file(folder, suffix), image)
        jobs[f"read-{suffix}"] = partial(read_back, our_file(folder, suffix))
    return jobs


def suffixes_of(subject: Subject) -> tuple[str, ...]:
    if subject.dims == 3:
        return ("nii", "nii.gz", "mha", "nrrd")
    return ("png", "tif", "jpg") if subject.dtype == "uint8" else ("png", "tif")


def our_file(folder: Path, suffix: str) -> Path:
    """Asked for a.nii.gz, ITK would read a.nii if both exist."""
    return folder / f"{suffix.replace('.', '-')}.{suffix}"


def read_back(path: Path) -> np.ndarray:
    return oclreg.read(path).array
