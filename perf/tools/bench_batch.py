#!/usr/bin/env python3
"""Times `oclreg batch` on copies of one pair, file to file, beside a loop of `oclreg register`."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path


def measure(command: list[str | Path]) -> tuple[float, float]:
    """The seconds that a command takes, and its peak memory in gigabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fixed", type=Path)
    parser.add_argument("moving", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--pairs", type=int, nargs="+", default=[40])
    parser.add_argument("--jobs", nargs="+", default=["1"])
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build/release/bin")
    arguments = parser.parse_args()
    images = [arguments.fixed.resolve(), arguments.moving.resolve()]

    with tempfile.TemporaryDirectory() as scratch:
        folder, pairs = Path(scratch) / "results", Path(scratch) / "pairs.csv"
        options: list[str | Path] = ["-o", folder, "--device", arguments.device, "-q"]
        # The first run may compile kernels.
        runs = [measure([arguments.bin / "oclreg", "register", *images, *options]) for _ in range(4)]
        seconds, memory = sorted(runs[1:])[1]
        print(f"register, one by one: {1 / seconds:.2f} pairs/s, {memory:.2f} GB", flush=True)
        for count in arguments.pairs:
            pairs.write_text("fixed,moving\n" + f'"{images[0]}","{images[1]}"\n' * count)
            for jobs in arguments.jobs:
                shutil.rmtree(folder)
                seconds, memory = measure([arguments.bin / "oclreg", "batch", pairs, *options, "--jobs", jobs])
                print(f"batch of {count}, --jobs {jobs}: {count / seconds:.2f} pairs/s, {memory:.2f} GB", flush=True)


if __name__ == "__main__":
    main()
