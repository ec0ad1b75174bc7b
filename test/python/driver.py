"""The `call` fixture: runs a job of filter_driver.cpp on each kind of device."""

import json
import subprocess

import numpy as np
import pytest
from conftest import BIN


@pytest.fixture(scope="module", params=["cpu", "opencl"])
def call(request, tmp_path_factory):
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
