#!/usr/bin/env python3
"""Times what Python adds: to start-up, to calls on tiny inputs, and to the registration of a pair."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import oclreg

COMMAND = Path(oclreg.__file__).parent / "bin/oclreg"
SCRIPT = """import oclreg, sys
fixed, moving, folder, device = sys.argv[1:]
oclreg.register(oclreg.read(fixed), oclreg.read(moving), device=device).save(folder, device=device)"""


def process_seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_start() -> None:
    for name, command in {
        "python": [sys.executable, "-c", ""],
        "python, import oclreg": [sys.executable, "-c", "import oclreg"],
        "python, import numpy": [sys.executable, "-c", "import numpy"],
        "the command": [str(COMMAND), "--version"],
    }.items():
        print(f"{name}: {1e3 * min(process_seconds(*command) for _ in range(7)):.1f} ms")


def time_tiny_calls() -> None:
    array = np.ones((8, 8), np.float32)
    image = oclreg.Image(array, copy=True)
    turn = oclreg.Transform.euler(0.1)
    calls: dict[str, Callable[[], object]] = {
        "Image(array)": lambda: oclreg.Image(array),
        "image.array": lambda: image.array,
        "transform.map(point)": lambda: turn.map((1, 2)),
        "gaussian(image)": lambda: oclreg.gaussian(image, 1),
        "gaussian(array)": lambda: oclreg.gaussian(array, 1),
        "resample(image)": lambda: oclreg.resample(image, turn),
        "resample(array).array": lambda: oclreg.resample(array, turn).array,
    }
    for name, call in calls.items():
        print(f"{name}: {1e3 * min(timeit.repeat(call, number=1000, repeat=7)):.1f} µs")


def time_pair(fixed: Path, moving: Path, device: str, repeat: int) -> None:
    first, second = (oclreg.Image(np.array(image), image.geometry) for image in map(oclreg.read, (fixed, moving)))
    rows: dict[str, list[float]] = {"in C++": [], "from Python": [], "command": [], "its C++": [], "script": []}
    oclreg.register(first, second, device=device)
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(repeat):
            start = time.perf_counter()
            rows["in C++"].append(oclreg.register(first, second, device=device).seconds)
            rows["from Python"].append(time.perf_counter() - start)
            rows["command"].append(
                process_seconds(COMMAND, "register", fixed, moving, "-o", folder, "--device", device)
            )
            rows["its C++"].append(json.loads(Path(folder, "report.json").read_text())["seconds"])
            rows["script"].append(process_seconds(sys.executable, "-c", SCRIPT, fixed, moving, folder, device))
    for name, times in rows.items():
        print(f"{name}: median {statistics.median(times):.4f} s, least {min(times):.4f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fixed", type=Path)
    parser.add_argument("moving", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeat", type=int, default=5)
    given = parser.parse_args()
    time_start()
    time_tiny_calls()
    time_pair(given.fixed, given.moving, given.device, given.repeat)


if __name__ == "__main__":
    main()
