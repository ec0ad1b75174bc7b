#!/usr/bin/env python3
"""Times `oclreg register` from file to file, beside elastix in the same run if parameter files are given."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path


def seconds(command: Sequence[str | Path], repeat: int) -> float:
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fixed", type=Path)
    parser.add_argument("moving", type=Path)
    parser.add_argument("--transform", default="deformable")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", default=str(os.cpu_count()))
    parser.add_argument("--elastix", nargs="+", type=Path, default=[], metavar="PARAMETERS")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build/release/bin")
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        options = ["--transform", given.transform, "--device", given.device, "--threads", given.threads]
        ours = seconds(
            [given.bin.resolve() / "oclreg", "register", given.fixed, given.moving, "-o", folder, *options], 3
        )
        row = f"{given.fixed.name}: oclreg {ours:.2f} s"
        if given.elastix:
            flags = ["-f", given.fixed, "-m", given.moving, "-out", folder, "-threads", given.threads]
            flags += [word for file in given.elastix for word in ("-p", file)]
            theirs = seconds(["elastix", *flags], 1)
            row += f", elastix {theirs:.2f} s, {theirs / ours:.1f} times"
        print(row)


if __name__ == "__main__":
    main()
