#!/usr/bin/env python3
"""Times rigid motion correction beside cv2.findTransformECC, and scores both against known motion."""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]
Frames = npt.NDArray[np.uint16]

MARGIN = 96
# Mean photons a pixel, and the standard deviation of each frame's jitter in pixels.
CASES = {"clean": (1000.0, 1.0), "noisy": (5.0, 1.0), "shaky": (50.0, 5.0), "dim": (0.5, 1.0)}


def draw_scene(side: int, random: np.random.Generator) -> Array:
    """Cells of several sizes on an uneven background, with a mean of 1."""
    scene = np.zeros((side, side))
    for sigma, area_each in [(1.2, 150), (3.0, 600), (12.0, 4000)]:
        points = (random.random(scene.shape) < 1 / area_each) * random.random(scene.shape)
        scene += cv2.GaussianBlur(points, (0, 0), sigma) * sigma**2
    scene = scene / scene.mean() + 0.2
    return np.asarray(scene / scene.mean())


def make_series(side: int, count: int, photons: float, jitter: float) -> tuple[Frames, Array]:
    """Frames with shot noise, and the matrices from the first to each. The first is the mean of 100 exposures."""
    random = np.random.default_rng(1)
    scene = draw_scene(side + 2 * MARGIN, random)
    frames, truth = np.empty((count, side, side), np.uint16), np.empty((count, 2, 3))
    for k in range(count):
        matrix = cv2.getRotationMatrix2D((side / 2, side / 2), 2 * np.sin(k / 30) + 0.1 * random.normal() * (k > 0), 1)
        matrix[:, 2] += 8 * np.sin(k / np.array([40, 23])) + jitter * random.normal(size=2) * (k > 0)
        truth[k] = matrix
        matrix[:, 2] = truth[k] @ [-MARGIN, -MARGIN, 1]
        light = photons * cv2.warpAffine(scene, matrix, (side, side), flags=cv2.INTER_CUBIC).clip(0)
        exposures = 100 if k == 0 else 1
        frames[k] = random.poisson(light * exposures) * (1000 / photons / exposures)
    return frames, truth


def errors(found: Array, truth: Array, side: int) -> Array:
    """For each frame, the mean distance in pixels over a grid of points."""
    x, y = np.meshgrid(*[np.linspace(0, side - 1, 9)] * 2)
    points = np.stack([x.ravel(), y.ravel(), np.ones(x.size)])
    return np.asarray(np.linalg.norm((found - truth) @ points, axis=1).mean(axis=1))


def run_ours(frames: Frames, arguments: argparse.Namespace, device: str) -> tuple[float, Array]:
    count, side, _ = frames.shape
    with tempfile.TemporaryDirectory() as folder:
        series, table = Path(folder) / "series.mha", Path(folder) / "motion.csv"
        header = f"NDims = 3\nDimSize = {side} {side} {count}\nElementType = MET_USHORT\nElementDataFile = LOCAL\n"
        series.write_bytes(header.encode() + frames.tobytes())
        command = [arguments.bin / "oclreg_motion", device, str(arguments.threads), series, table]
        rate = float(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()[-1])
        with table.open() as rows:
            found = [[[float(row[f"m{i}{j}"]) for j in "123"] for i in "12"] for row in csv.DictReader(rows)]
    return rate, np.array(found)


def run_ecc(frames: Frames) -> tuple[float, Array]:
    """With OpenCV's default criteria, each frame starting from the last. A frame that fails keeps the last matrix."""
    reference, matrix = frames[0].astype(np.float32), np.eye(2, 3, dtype=np.float32)
    found = []
    start = time.perf_counter()
    for frame in frames:
        try:
            fit = cv2.findTransformECC(reference, frame.astype(np.float32), matrix.copy(), cv2.MOTION_EUCLIDEAN)
            matrix = np.asarray(fit[1], np.float32)
        except cv2.error:
            pass
        cv2.warpAffine(frame, matrix, frame.shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        found.append(matrix)
    return len(frames) / (time.perf_counter() - start), np.array(found, np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="+", metavar="device", help="cpu, or an OpenCL device such as gpu")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--side", type=int, default=512)
    parser.add_argument("--frames", type=int, default=500)
    parser.add_argument("--peer-frames", type=int, default=100, help="how many of them ECC takes; 0 for none")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build/release/bin")
    arguments = parser.parse_args()
    cv2.setNumThreads(arguments.threads)

    print(f"{arguments.side}x{arguments.side}, {arguments.threads} threads; ECC of OpenCV {cv2.__version__}")
    print(f"{'case':8}{'program':16}{'frames/s':>10}{'mean error':>12}{'worst':>10}")
    for case in arguments.cases:
        frames, truth = make_series(arguments.side, arguments.frames, *CASES[case])
        results = {f"oclreg {device}": run_ours(frames, arguments, device) for device in arguments.devices}
        if arguments.peer_frames > 0:
            results["ECC"] = run_ecc(frames[: arguments.peer_frames])
        for program, (rate, found) in results.items():
            missed = errors(found, truth[: len(found)], arguments.side)
            print(f"{case:8}{program:16}{rate:10.1f}{missed.mean():12.3f}{missed.max():10.3f}", flush=True)


if __name__ == "__main__":
    main()
