#!/usr/bin/env python3
"""Times the Python functions and the commands on awkward inputs, beside the fastest peer and a plain copy."""

import argparse
import importlib.util
import sys
import tempfile
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import commands
import cpu_peers
import gpu_peers
import numpy as np
import oclreg
import ours
from subjects import SUBJECTS, Calls, Subject

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from timing import milliseconds


class OnCpu:
    """A mode of the survey: our calls, the peers by module, and how to wait for either."""

    name = f"CPU, {oclreg.threads()} threads"

    def ours(self, subject: Subject, folder: Path) -> Calls:
        return ours.image_jobs(subject, "cpu") | ours.transform_jobs(subject, "cpu") | ours.host_jobs(subject, folder)

    def peers(self) -> dict[str, Callable[[Subject, Path], Calls]]:
        return installed({"cv2": cpu_peers.opencv, "SimpleITK": cpu_peers.simpleitk, "torch": cpu_peers.pytorch})

    def wait(self, program: str, result: object) -> None:
        pass

    def bytes_a_millisecond(self) -> float:
        source, target = np.ones((2, oclreg.threads(), (1 << 28) // oclreg.threads()), np.uint8)
        with ThreadPoolExecutor() as pool:
            return 2 * source.nbytes / milliseconds(lambda: list(pool.map(np.copyto, target, source)))


class OnGpu(OnCpu):
    def __init__(self) -> None:
        self.context = oclreg.Context("gpu")
        self.name = self.context.device.name

    def ours(self, subject: Subject, folder: Path) -> Calls:
        return ours.image_jobs(subject, self.context) | ours.transform_jobs(subject, self.context)

    def peers(self) -> dict[str, Callable[[Subject, Path], Calls]]:
        opencv, pytorch = (partial(peer, on_gpu=True) for peer in (cpu_peers.opencv, cpu_peers.pytorch))
        return installed({"cupy": gpu_peers.cupy, "cv2": opencv, "torch": pytorch})

    def wait(self, program: str, result: object) -> None:
        if program == "oclreg":
            self.context.finish()
        elif program == "cv2":
            sys.modules["cv2"].ocl.finish()
        else:
            importlib.import_module("cupy").cuda.Device().synchronize()

    def bytes_a_millisecond(self) -> float:
        cupy = importlib.import_module("cupy")
        source, target = cupy.ones((2, 1 << 28), np.float32)
        return float(2 * source.nbytes / milliseconds(lambda: self.wait("cupy", cupy.copyto(target, source))))


class Automatic(OnCpu):
    """From a host array to a host array, in a warm process. The peers are the devices that `auto` could choose."""

    name = "auto"

    def ours(self, subject: Subject, folder: Path, device: str = "auto") -> Calls:
        return ours.image_jobs(subject, device, resident=False) | ours.transform_jobs(subject, device)

    def peers(self) -> dict[str, Callable[[Subject, Path], Calls]]:
        return {device: partial(self.ours, device=device) for device in ("cpu", "gpu")}

    def wait(self, program: str, result: object) -> None:
        for image in images_in(result):
            np.asarray(image)


class Commands(OnCpu):
    name = "commands"

    def ours(self, subject: Subject, folder: Path) -> Calls:
        return commands.ours(subject, folder)

    def peers(self) -> dict[str, Callable[[Subject, Path], Calls]]:
        return installed({"SimpleITK": commands.simpleitk})


def installed(peers: dict[str, Callable[[Subject, Path], Calls]]) -> dict[str, Callable[[Subject, Path], Calls]]:
    return {module: peer for module, peer in peers.items() if importlib.util.find_spec(module)}


def images_in(result: object) -> list[oclreg.Image]:
    if isinstance(result, oclreg.Inversion):
        result = result.transform.vectors
    return [item for item in (result if isinstance(result, list) else [result]) if isinstance(item, oclreg.Image)]


def least_bytes(job: str, subject: Subject, result: object) -> int:
    """What the job has to read and write."""
    written = sum(int(np.prod(image.shape)) * image.dtype.itemsize for image in images_in(result))
    field = subject.vectors.nbytes if job in ("by-field", "by-chain", "jacobian", "jacobians", "invert") else 0
    pixels = 0 if job in ("to-field", "jacobian", "jacobians", "invert", "shrink") else subject.array.nbytes
    return written + field + pixels if written else 0


def main() -> None:
    modes = {"cpu": OnCpu, "gpu": OnGpu, "auto": Automatic, "commands": Commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("--inputs", nargs="+", choices=SUBJECTS, default=SUBJECTS)
    parser.add_argument("--jobs", nargs="+", help="all by default")
    parser.add_argument("--seconds", type=float, default=0.2, help="to spend on each timing")
    arguments = parser.parse_args()
    # Waves repeat, so a registration of them is rightly not trusted.
    warnings.simplefilter("ignore", oclreg.RegistrationWarning)
    mode = modes[arguments.mode]()
    bandwidth = mode.bytes_a_millisecond()

    def timed(program: str, call: Callable[[], object]) -> float:
        return milliseconds(lambda: mode.wait(program, call()), arguments.seconds, least_calls=1)

    print(f"{mode.name}; a copy moves {bandwidth / 1e6:.0f} GB/s; milliseconds")
    print(f"{'input':6}{'job':13}{'oclreg':>8}{'floor':>8}{'peer':>9} times")
    for name in arguments.inputs:
        subject = SUBJECTS[name]()
        with tempfile.TemporaryDirectory() as folder:
            peers = {program: peer(subject, Path(folder)) for program, peer in mode.peers().items()}
            for job, call in mode.ours(subject, Path(folder)).items():
                if arguments.jobs and job not in arguments.jobs:
                    continue
                floor, own = least_bytes(job, subject, call()) / bandwidth, timed("oclreg", call)
                row = f"{name:6}{job:13}{own:8.3g}" + (f"{floor:8.2g}" if floor > 1e-3 else " " * 8)
                if others := [(timed(peer, calls[job]), peer) for peer, calls in peers.items() if job in calls]:
                    best, peer = min(others)
                    row += f"{best:9.3g}{best / own:6.1f} {peer}"
                print(row.rstrip(), flush=True)


if __name__ == "__main__":
    main()
