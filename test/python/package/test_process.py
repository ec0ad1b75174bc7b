"""The package in a whole process: threads, signals, its end, and other packages."""

import contextlib
import importlib.util
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import elastix_files
import numpy as np
import oclreg
import pytest
from users import needs_opencl, noise, pair, run_python


def test_other_threads_run_during_a_call():
    fixed, moving, _ = pair()
    started = threading.Event()

    def work():
        started.set()
        return list(map(oclreg.register, [fixed] * 10, [moving] * 10))[-1]

    # A thread now keeps the GIL until it gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(work)
            started.wait()
            assert not running.done()
    finally:
        sys.setswitchinterval(interval)
    assert running.result().verdict == "success"


def blurred(array):
    return np.array(oclreg.gaussian(array, 2))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forked_processes_give_the_same_bits():
    arrays = [noise((300, 300), seed=seed % 3) for seed in range(12)]
    expected = [blurred(array) for array in arrays]
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_array_equal(list(threads.map(blurred, arrays)), expected)
    with multiprocessing.get_context("fork").Pool(2) as processes:
        np.testing.assert_array_equal(processes.map_async(blurred, arrays).get(60), expected)


FORKED = """
import os, signal, numpy as np, oclreg, pytest
array = np.ones((64, 64), np.float32)
context = oclreg.Context()
on_device = oclreg.gaussian(array, 1, device=context)
kernel = oclreg.Kernel("kernel void f(global float* a) {}", "f", device=context).set(a=on_device)
context.finish()
if os.fork() == 0:
    signal.alarm(60)
    assert oclreg.devices() == [] and oclreg.gaussian(array, 1).array.mean() == pytest.approx(1)
    for call in (
        lambda: oclreg.gaussian(array, 1, device="opencl").array,
        lambda: oclreg.gaussian(array, 1, device=context).array,
        lambda: oclreg.gaussian(on_device, 1).array,
        lambda: on_device.array,
        lambda: kernel.run(1).wait(),
    ):
        with pytest.raises(oclreg.DeviceError, match="spawn"):
            call()
    os._exit(0)
assert os.wait()[1] == 0 and on_device.array.mean() == pytest.approx(1)
"""


@needs_opencl
def test_a_process_forked_after_using_a_device_does_not_hang():
    run_python(FORKED)


@contextlib.contextmanager
def ended_by_ctrl_c():
    """Gives a function that presses it after some seconds."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield lambda seconds: threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()
    finally:
        signal.signal(signal.SIGINT, previous)


def test_ctrl_c_ends_a_registration():
    fixed, moving, _ = pair((64, 64, 64))
    results = []
    with ended_by_ctrl_c() as press_after:
        press_after(0.02)
        # No Python code runs between the end of the call and the append, so only the call can raise.
        results.extend(map(oclreg.register, [fixed] * 20, [moving] * 20))
    assert len(results) < 20


def test_ctrl_c_ends_elastix_within_a_level():
    elastix_files.write_pair(3)
    keys = {"Transform": "AffineTransform", "Metric": "AdvancedMeanSquares", "NumberOfResolutions": 1}
    keys |= {"Registration": "MultiResolutionRegistration", "Optimizer": "AdaptiveStochasticGradientDescent"}
    keys |= {"ImageSampler": "Full", "MaximumNumberOfIterations": 100_000}
    with ended_by_ctrl_c() as press_after:
        press_after(0.5)
        oclreg.elastix("f.mha", "m.mha", elastix_files.write_keys("long.txt", keys), "out", device="cpu")
    assert not list(Path("out").glob("*.txt"))


BUSY = """
import sys, threading, numpy as np, oclreg
device = sys.argv[1]
array = np.random.default_rng(0).random((200, 200))
kept = oclreg.gaussian(array, 1, device=device), oclreg.Image(array)
if device != "cpu":
    oclreg.Context().__enter__()
    kernel = oclreg.Kernel("kernel void f(global double* a) {}", "f").set(a=array)
busy = threading.Barrier(4)
def repeat(work):
    work()
    busy.wait()
    while True:
        work()
for work in (
    lambda: oclreg.gaussian(array.T, 1, device=device).array,
    lambda: oclreg.register(array, array, "translation", progress=lambda *_: None),
    lambda: oclreg.Transform.euler(1).map(array.reshape(-1, 2)),
):
    threading.Thread(target=repeat, args=(work,), daemon=True).start()
busy.wait()
"""


@pytest.mark.parametrize("device", ["cpu", pytest.param("opencl", marks=needs_opencl)])
def test_the_interpreter_ends_cleanly_amid_daemon_threads(device):
    assert run_python(BUSY, device).stderr == ""


TOGETHER = """
import sys, numpy as np
array = np.random.default_rng(0).random((64, 64), np.float32)
def use(name):
    module = __import__(name)
    if name == "oclreg":
        module.write("ours.png", module.cast(module.gaussian(255 * array, 2), "uint8"))
        try:
            module.read("missing.nii")
        except module.FileError:
            return module.read("ours.png").array.mean() / 255
    if name == "cv2":
        return module.GaussianBlur(module.UMat(array), (0, 0), 2).get().mean()
    if name == "itk":
        return module.array_view_from_image(module.image_from_array(array)).mean()
    if name == "SimpleITK":
        module.WriteImage(module.Cast(module.GetImageFromArray(255 * array), module.sitkUInt8), "theirs.png")
        return module.GetArrayFromImage(module.ReadImage("theirs.png")).mean() / 255
for name in 2 * sys.argv[1:]:
    assert abs(use(name) - array.mean()) < 0.01, name
"""


@pytest.mark.parametrize("order", ["oclreg cv2 itk SimpleITK", "SimpleITK itk cv2 oclreg", "cv2 SimpleITK oclreg itk"])
def test_it_works_beside_other_imaging_packages(order):
    if not all(map(importlib.util.find_spec, order.split())):
        pytest.skip(f"needs {order}")
    run_python(TOGETHER, *order.split())


LOADER = """
#include <stdlib.h>
#include <string.h>
int clEnqueueReadBufferRect(void) { return -1; }
int clGetPlatformIDs(unsigned room, void* platforms, unsigned* count) {
    static int calls;
    if (calls++ == 0) *strchr(getenv("OCL_ICD_FILENAMES"), ':') = 0;
    if (count) *count = calls == 1;
    return 0;
}"""


def test_child_processes_keep_the_list_of_drivers(monkeypatch):
    """Like the Khronos loader, this one splits the list in place."""
    subprocess.run(["gcc", "-shared", "-fPIC", "-x", "c", "-o", "loader.so", "-"], input=LOADER, text=True, check=True)
    monkeypatch.setenv("OPENCV_OPENCL_RUNTIME", os.path.abspath("loader.so"))
    monkeypatch.setenv("OCL_ICD_FILENAMES", "first:second")
    child = run_python("import oclreg, os; oclreg.devices(); os.system('printenv OCL_ICD_FILENAMES')")
    assert child.stdout == "first:second\n"


def test_importing_loads_nothing_else():
    loaded = run_python("import sys; old = set(sys.modules); import oclreg; print(*set(sys.modules) - old)").stdout
    assert {name for name in loaded.split() if not name.startswith("oclreg")} <= {"__future__", "atexit"}
