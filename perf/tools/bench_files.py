"""`bench_files.py OCLREG` times reading plus writing 256^3 .nii.gz files, against SimpleITK in a warm process."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import SimpleITK as sitk

TEMPLATES = Path("/usr/share/mricron/templates")
ATLAS = "HarvardOxford-cort-maxprob-thr0-1mm.nii.gz"
REPEATS = 5


def resampled(name: str, interpolator: int) -> np.ndarray:
    image = sitk.ReadImage(str(TEMPLATES / name), sitk.sitkFloat32)
    grid = image.GetOrigin(), [n / 256 for n in image.GetSize()], image.GetDirection()
    return np.asarray(sitk.GetArrayFromImage(sitk.Resample(image, [256] * 3, sitk.Transform(), interpolator, *grid)))


def volumes() -> Iterator[tuple[str, np.ndarray]]:
    head = resampled("ch2.nii.gz", sitk.sitkLinear)
    labels = resampled("aal.nii.gz", sitk.sitkNearestNeighbor)
    brain = resampled("ch2bet.nii.gz", sitk.sitkNearestNeighbor)
    yield "head, uint8", head.astype("uint8")
    yield "head with noise, int16", (8 * head + np.random.default_rng(0).normal(0, 8, head.shape)).astype("int16")
    yield "head, float32", head
    yield "masked brain, float32", brain
    yield "labels, uint8", labels.astype("uint8")
    yield "labels, int16", labels.astype("int16")
    yield "labels, float32", labels
    yield "cortical atlas, int16", resampled(ATLAS, sitk.sitkNearestNeighbor).astype("int16")
    yield "tissue classes, uint8", np.digitize(resampled("ch2bet.nii.gz", sitk.sitkLinear), [1, 60, 98]).astype("uint8")
    yield "mask, uint8", (brain > 0).astype("uint8")


def clocks() -> np.ndarray:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])


def milliseconds(work: Callable[[], object]) -> np.ndarray:
    """Wall time and CPU time."""
    start = clocks()
    work()
    return np.asarray(1e3 * (clocks() - start))


def copy_with_simpleitk(source: Path, target: Path) -> None:
    sitk.WriteImage(sitk.ReadImage(str(source)), str(target))


def main() -> None:
    print("| Volume | SimpleITK, ms | oclreg, ms | Speed-up | In CPU time | Size |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source, theirs, ours = (Path(folder, name + ".nii.gz") for name in ("source", "theirs", "ours"))
        command = [sys.argv[1], "convert", str(source), str(ours)]
        jobs = partial(copy_with_simpleitk, source, theirs), partial(subprocess.check_call, command)
        for name, values in volumes():
            sitk.WriteImage(sitk.GetImageFromArray(values), str(source))
            slow, fast = np.min([[milliseconds(job) for job in jobs] for _ in range(REPEATS)], axis=0)
            size = ours.stat().st_size / theirs.stat().st_size - 1
            wall, cpu = slow / fast
            print(f"| {name} | {slow[0]:.0f} | {fast[0]:.0f} | {wall:.1f} | {cpu:.1f} | {size:+.0%} |", flush=True)


if __name__ == "__main__":
    main()
