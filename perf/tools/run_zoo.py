"""Runs every elastix parameter file in a folder with two iterations a level, and counts the outcomes.

usage: run_zoo.py OCLREG ZOO FIXED_3D MOVING_3D FIXED_2D MOVING_2D
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def outcome(program: str, file: Path, pairs: list[str], folder: Path) -> str:
    """Return `ran`, `crashed`, or the message that refuses the file."""
    text = re.sub(r"\(MaximumNumberOfIterations[^)]*\)", "", file.read_text())
    (folder / "p.txt").write_text(text + "\n(MaximumNumberOfIterations 2)\n")
    dims = 2 if re.search(r"^\(FixedImageDimension 2", text, re.MULTILINE) else 3
    fixed, moving = pairs[2:] if dims == 2 else pairs[:2]
    points = folder / "points.txt"
    points.write_text("index 2\n" + " 5" * dims + " 9" * dims)
    flags = ["-f", fixed, "-m", moving, "-p", str(folder / "p.txt"), "-fp", str(points), "-mp", str(points)]
    command = [program, "elastix", *flags, "-out", str(folder), "-loglevel", "error", "--device", "cpu"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 1:
        return done.stderr.strip().split("p.txt: ")[-1].split(". There are")[0]
    return "ran" if done.returncode == 0 else "crashed"


def main() -> None:
    """Print each file's outcome, and then the counts."""
    program, zoo, *pairs = sys.argv[1:]
    counts: Counter[str] = Counter()
    for file in sorted(Path(zoo).rglob("*.txt")):
        if "(Optimizer" in file.read_text():
            with tempfile.TemporaryDirectory() as folder:
                result = outcome(program, file, pairs, Path(folder))
            print(f"{file.relative_to(zoo)}: {result}", flush=True)
            counts[result] += 1
    for result, count in counts.most_common():
        print(count, result)


if __name__ == "__main__":
    main()
