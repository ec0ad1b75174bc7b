"""Default settings on real pairs, which cases.csv under OPENCV_TEST_DATA_PATH lists with their ground truth."""

import os
import subprocess
from pathlib import Path

import pytest

CASES = Path(os.environ.get("OPENCV_TEST_DATA_PATH", "absent")).resolve() / "data/cases.csv"

# The greatest landmark error, or the least Dice.
BOUNDS = {
    "lung": 1.40,
    "brain": 0.770,
    "heart-001": 0.84,
    "heart-041": 0.86,
    "hippocampus-001": 0.73,
    "stain-kidney": 4.5,
    "stain-lung-cd31": 7.5,
    "photo-boat": 0.5,
    "photo-graf": 0.5,
    "photo-leuven": 0.5,
    "t1-t2-near": 0.25,
    "t1-t2-far": 0.25,
}


@pytest.mark.skipif(not CASES.exists(), reason="no real data")
@pytest.mark.parametrize(("name", "bound"), BOUNDS.items())
def test_reaches_its_bound_without_folds(programs, name, bound):
    command = [programs / "oclreg_cases", CASES, name, "--device", "cpu"]
    row = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    measure, value, folded, verdict = row.split()[2:6]
    assert float(value) >= bound if measure == "dice" else float(value) <= bound
    assert (float(folded), verdict) == (0, "success")
