"""Fixtures that drive the built programs as a user does. OCLREG_BIN names their folder."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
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


@pytest.fixture(scope="module", params=["cpu", "opencl"])
def call(request, tmp_path_factory):
    """Runs a job of filter_driver.cpp on each kind of device."""
    folder = tmp_path_factory.mktemp("driver")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "filter_driver"], cwd=folder, **pipes) as driver:
        if int(driver.stdout.readline()) == 0 and request.param == "opencl":
            pytest.skip("no OpenCL device")

        def run(name, **job):
            for key, value in job.items():
                if isinstance(value, np.ndarray):
                    value.astype(np.float32).tofile(folder / key)
                    job[key] = {"path": key, "shape": value.shape}
            print(json.dumps({"name": name, "device": request.param, **job}), file=driver.stdin, flush=True)
            results = json.loads(driver.stdout.readline())
            for k, result in enumerate(results):
                result["values"] = np.fromfile(folder / f"{k}.raw", np.float32).reshape(result["shape"])
            return results

        yield run
