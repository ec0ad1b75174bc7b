"""The survey's file-to-file jobs: as oclreg commands, and as Python scripts that use SimpleITK."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import oclreg
from subjects import Calls, Subject

PROGRAM = Path(oclreg.__file__).parent / "bin" / "oclreg"


def process(*line: str | Path) -> Callable[[], object]:
    return partial(subprocess.run, line, check=True, capture_output=True)


def files_of(subject: Subject, folder: Path) -> tuple[Path, Path]:
    """The input, which is compressed, and the output."""
    source, target = ("nii.gz", "mha") if subject.dims == 3 else ("png", "tif")
    return folder / f"in.{source}", folder / f"out.{target}"


def ours(subject: Subject, folder: Path) -> Calls:
    source, target = files_of(subject, folder)
    image, spline, points = subject.image(subject.array), folder / "spline.tfm", folder / "points.csv"
    oclreg.write(source, image)
    oclreg.write_transform(spline, subject.spline)
    oclreg.write_transform(folder / "turn.tfm", subject.turn)
    oclreg.write_points(points, subject.points)
    lines: dict[str, list[str | Path]] = {
        "info": ["info", source],
        "convert": ["convert", source, target],
        "warp": ["warp", source, "-t", folder / "turn.tfm", "-o", target],
        "warp-spline": ["warp", source, "-t", spline, "-o", target],
        "points": ["points", points, "-t", spline, "--inverse", "-o", folder / "out.csv"],
    }
    return {job: process(PROGRAM, *line) for job, line in lines.items()}


def simpleitk(subject: Subject, folder: Path) -> Calls:
    start = "import sys, SimpleITK as s; image = s.ReadImage(sys.argv[1]); "
    warp = start + "s.WriteImage(s.Resample(image, s.ReadTransform(sys.argv[3])), sys.argv[2])"
    files = files_of(subject, folder)
    return {
        "convert": process(sys.executable, "-c", start + "s.WriteImage(image, sys.argv[2])", *files),
        "warp": process(sys.executable, "-c", warp, *files, folder / "turn.tfm"),
        "warp-spline": process(sys.executable, "-c", warp, *files, folder / "spline.tfm"),
    }
