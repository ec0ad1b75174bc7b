"""What the kernel benchmarks share: run one of our programs, time its peers, and print both in a table."""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

# The job, the peer's name, and a call that returns when the work is done.
Peer = tuple[str, str, Callable[[], object]]
# The peers for a shape, outermost axis first, on a number of threads.
Peers = Callable[[tuple[int, ...], int], Iterator[Peer]]


def milliseconds(call: Callable[[], object], seconds: float = 0.5, least_calls: int = 5) -> float:
    """The median over the calls that fit into `seconds`, after one to warm up."""
    call()
    times: list[float] = []
    while len(times) < least_calls or (sum(times) < 1000 * seconds and len(times) < 50):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def compare(program: str, on_cpu: Peers, on_gpu: Peers) -> None:
    parser = argparse.ArgumentParser(description=f"Times {program} beside its peers.")
    parser.add_argument("device", help="cpu, or an OpenCL device such as gpu")
    parser.add_argument("sizes", nargs="+", metavar="size", help="such as 512x512x512 or 4096x4096")
    parser.add_argument("--jobs", nargs="+", default=[], help="all by default")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build/release/bin")
    arguments = parser.parse_args()
    environment = {**os.environ, "OPENCV_FOR_THREADS_NUM": str(arguments.threads)}
    peers = on_cpu if arguments.device == "cpu" else on_gpu

    for size in arguments.sizes:
        command = [arguments.bin / program, arguments.device, size, *arguments.jobs]
        output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
        title, *lines = output.splitlines()
        ours = {job: float(value) for job, _, value in (line.split(",") for line in lines)}
        shape = tuple(int(side) for side in reversed(size.split("x")))
        theirs = {job: (name, milliseconds(call)) for job, name, call in peers(shape, arguments.threads) if job in ours}
        print(f"{title}; {size}; milliseconds")
        for job, value in ours.items():
            row = f"{job:28}{value:10.3f}"
            if job in theirs:
                name, other = theirs[job]
                row += f"  {name:10}{other:10.3f}{other / value:7.1f} times"
            print(row, flush=True)
