"""Fixtures that drive the built programs as a user does. OCLREG_BIN names their folder."""

import os
import subprocess
from pathlib import Path

import pytest

BIN = Path(os.environ.get("OCLREG_BIN", Path(__file__).parents[2] / "build/release/bin")).resolve()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def programs():
    return BIN


@pytest.fixture
def oclreg():
    def run(*arguments, status=0, **options):
        command = [str(BIN / "oclreg"), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    return run
