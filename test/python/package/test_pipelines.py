"""Pipelines, motion correction and batches from Python."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import oclreg
import pytest
from phantoms import texture
from users import ROOT, needs_opencl, run_python


class Counter(oclreg.Streamer):
    """Refills one array, as a camera does."""

    def __init__(self, length, broken=None, **options):
        super().__init__(**options)
        self.length, self.broken, self.pixels = length, broken, np.zeros((6, 8), np.uint8)

    def read(self, index):
        if index == self.broken:
            raise KeyError("a bad frame")
        self.pixels[:] = index % 256
        return self.pixels if index < self.length else None


class Collector(oclreg.Writer):
    def __init__(self, broken=None):
        super().__init__()
        self.broken, self.values = broken, []

    def write(self, index, frame):
        if index == self.broken:
            raise OSError("the disk is full")
        self.values.append(int(frame.array[0, 0]))


class Add(oclreg.ProcessObject):
    amount = 0

    def execute(self):
        self.set_output(self.input().array + self.amount)


def pipeline_of(*objects):
    for source, target in zip(objects, objects[1:], strict=False):  # noqa: RUF007
        target.connect(source)
    return oclreg.Pipeline(objects[-1], device="cpu")


def test_only_a_changed_setting_runs_an_object_again():
    first, second = Add().connect(np.ones((5, 5))), Add()
    pipeline = pipeline_of(first, second)
    pipeline.update()
    first.amount, first._note, second.amount = 0, "no setting", 2
    assert pipeline.update().array[0, 0] == 3
    assert (first.runs, second.runs) == (1, 2)


def test_built_in_objects_equal_their_functions():
    image = oclreg.Image(texture((40, 48)))
    shift = oclreg.Transform.translation((1.5, 2))
    for stage, expected in [
        (oclreg.CastFilter("float64"), oclreg.cast(image, "float64")),
        (oclreg.ShrinkFilter(2), oclreg.shrink(image, 2)),
        (oclreg.GaussianAlongFilter("y", 2, order=1), oclreg.gaussian_along(image, "y", 2, order=1)),
        (oclreg.BSplinePrefilter(), oclreg.bspline_prefilter(image)),
        (oclreg.PyramidFilter(2), oclreg.pyramid(image, 2)[0]),
        (oclreg.Resampler(outside=7).connect(shift, "transform"), oclreg.resample(image, shift, outside=7)),
    ]:
        np.testing.assert_array_equal(pipeline_of(stage.connect(image)).update(), expected)


@needs_opencl
def test_an_inline_program_keeps_frames_on_the_device():
    class Scale(oclreg.ProcessObject):
        program = """kernel void scale(global const float* a, float by, global float* out) {
                         out[get_global_id(0)] = by * a[get_global_id(0)]; }"""

        def execute(self):
            blurred = oclreg.gaussian(self.input(), 1)
            self.kernel("scale").set(a=blurred, by=2, out=self.output_like(blurred)).run(48)

    source = Counter(5)
    scale = Scale().connect(source)
    for index, (frame, result) in enumerate(oclreg.Pipeline([source, scale])):
        np.testing.assert_allclose(result, 2 * index, rtol=1e-4)
        assert (frame.transfers.uploads, frame.transfers.downloads) == (1, 0)
        assert (result.transfers.uploads, result.transfers.downloads) == (0, 1)
    assert index == 4

    scale.program = "kernel void scale() { nonsense; }"
    with pytest.raises(oclreg.DeviceError, match="nonsense"):
        oclreg.Pipeline(scale).update()


@needs_opencl
def test_an_array_that_a_kernel_writes_comes_back():
    class Probe(oclreg.ProcessObject):
        program = "kernel void first(global const uchar* a, global int* out) { *out = a[0]; }"
        found = np.zeros(1, np.int32)

        def execute(self):
            self.kernel("first").set(a=self.input(), out=self.found)
            self.kernel("first").run(1)

    assert [int(Probe.found[0]) for _ in oclreg.Pipeline(Probe().connect(Counter(4)))] == [0, 1, 2, 3]


def test_an_object_may_refill_the_array_that_it_has_published():
    class Total(oclreg.ProcessObject):
        total = np.zeros((6, 8), np.uint8)

        def execute(self):
            self.total += self.input().array
            self.set_output(self.total)

    assert [frame.array.max() for frame in list(oclreg.Pipeline(Total().connect(Counter(4))))] == [0, 1, 3, 6]


def test_nothing_passes_for_the_end_of_a_stream():
    class Exhausted(oclreg.ProcessObject):
        def execute(self):
            next(iter([]))

    with pytest.raises(RuntimeError, match="StopIteration"):
        list(oclreg.Pipeline(Exhausted().connect(Counter(4))))
    with pytest.raises(oclreg.ArgumentError, match="frame 1 is None"):
        oclreg.Pipeline(oclreg.IterableStreamer([np.ones((6, 8)), None, np.ones((6, 8))])).run()
    with pytest.raises(AttributeError):
        Counter(4).loop = True


def test_a_writer_never_replaces_the_files_that_feed_it():
    for number in (1, 2, 3):
        oclreg.write(f"frame_{number}.png", np.full((6, 8), number, np.uint8))
    add = Add().connect(oclreg.FileStreamer("frame_#.png"))
    with pytest.raises(oclreg.FileError, match="overwrite inputs"):
        oclreg.Pipeline(oclreg.FileWriter(os.path.abspath("frame_#.png")).connect(add)).run()
    assert [oclreg.read(name).array.max() for name in sorted(os.listdir())] == [1, 2, 3]
    assert oclreg.Pipeline(oclreg.FileWriter("out/frame_#.png").connect(add)).run() == 3


@pytest.mark.parametrize("target", ["frame_#.nhdr", "links/copy_#.mhd"])
def test_a_writer_never_replaces_the_data_behind_its_inputs(target):
    for number in (0, 1):
        oclreg.write(f"frame_{number}.mhd", np.full((6, 8), number, np.uint8))
    os.mkdir("links")
    os.symlink("../frame_1.raw", "links/copy_1.raw")
    with pytest.raises(oclreg.FileError, match=r"overwrite inputs such as .*frame_.\.raw"):
        oclreg.Pipeline(oclreg.FileWriter(target).connect(Add().connect(oclreg.FileStreamer("frame_#.mhd")))).run()
    assert oclreg.read("frame_1.mhd").array.max() == 1


def test_a_bad_header_fails_its_own_frame_on_every_run():
    for number in (0, 1, 2):
        oclreg.write(f"frame_{number}.mhd", np.full((6, 8), number, np.uint8))
    Path("frame_1.mhd").write_text("junk")
    for _ in range(2):
        pipeline = oclreg.Pipeline(oclreg.FileWriter("out/#.png").connect(oclreg.FileStreamer("frame_#.mhd")))
        next(pipeline)
        with pytest.raises(oclreg.FileError, match=r"frame_1\.mhd"):
            next(pipeline)
        assert pipeline.run() == 1


def test_errors_keep_their_type_and_the_stream_goes_on():
    class Picky(oclreg.ProcessObject):
        def execute(self):
            self.set_output(self.input().array + 0 * (1 // (int(self.input().array[0, 0]) - 3)))

    collector = Collector(broken=4)
    pipeline = pipeline_of(Counter(7, broken=1), Picky(), collector)
    for error in [KeyError, ZeroDivisionError, OSError]:
        with pytest.raises(error):
            pipeline.run()
    assert pipeline.run() == 0
    assert collector.values == [0, 2, 4, 5]

    with pytest.raises(OSError, match="disk"), pipeline_of(Counter(9), Collector(broken=0)) as early:
        next(early)


def test_mistakes_are_named():
    class Forgetful(oclreg.ProcessObject):
        def __init__(self):
            pass

    with pytest.raises(TypeError, match="super"):
        oclreg.Pipeline(Forgetful())
    with pytest.raises(NotImplementedError, match="read"):
        pipeline_of(oclreg.Streamer()).run()
    with pytest.raises(oclreg.ArgumentError, match="'fixed' is not connected"):
        pipeline_of(Counter(1), oclreg.Registration()).run()
    with pytest.raises(oclreg.FileError, match="no file has this name"):
        oclreg.FileStreamer("none_#.png")


def test_files_loop_and_generators_end():
    frames = (np.full((6, 8), value, np.uint8) for value in [3, 1, 2])
    assert pipeline_of(oclreg.IterableStreamer(frames, loop=True), oclreg.FileWriter("out/f_##.mhd")).run() == 3
    looping = pipeline_of(oclreg.FileStreamer("out/f_#.mhd", loop=True))
    assert [next(looping).array[0, 0] for _ in range(5)] == [3, 1, 2, 3, 1]


def test_a_dropped_pipeline_writes_its_frames_and_frees_its_objects():
    source, collector = Counter(1000), Collector()
    values, references = collector.values, [weakref.ref(source), weakref.ref(collector)]
    for frame in pipeline_of(source, collector):
        if frame.array[0, 0] == 20:
            break
    assert values == list(range(21))
    del source, collector
    assert [reference() for reference in references] == [None, None]


def test_any_thread_may_close_or_collect_a_pipeline():
    class Closer(oclreg.Writer):
        def write(self, index, frame):
            pipeline.close()

    pipeline = pipeline_of(Counter(10**9), Closer())
    assert pipeline.run() >= 1

    collected = threading.Event()

    class Sweeper(oclreg.Writer):
        def write(self, index, frame):
            while cycle_is_alive():
                time.sleep(0.01)
                gc.collect()
            collected.set()

    holder = Add()
    holder.me, holder.pipeline = holder, pipeline_of(Counter(1), Sweeper())
    cycle_is_alive = weakref.ref(holder)
    next(holder.pipeline)
    del holder
    assert collected.wait(30)


def test_python_exits_cleanly_with_pipelines_open():
    run_python("""
import os, threading, time, numpy as np, oclreg
class Slow(oclreg.Writer):
    def write(self, index, frame):
        time.sleep(0.02)
        open(f"written{index}", "w").close()
def endless(): return oclreg.IterableStreamer([np.ones((9, 9))], loop=True)
pipeline = oclreg.Pipeline(Slow().connect(endless()), device="cpu")
for _ in range(4): next(pipeline)
if child := os.fork(): assert os.waitpid(child, 0)[1] == 0
threading.Thread(target=oclreg.Pipeline(endless(), device="cpu").run, daemon=True).start()
time.sleep(0.01)
""")
    assert os.path.exists("written3")


def test_ctrl_c_ends_a_wait_and_gives_up_on_a_stuck_read():
    code = """
import threading, oclreg
class Stuck(oclreg.Streamer):
    def read(self, index):
        print(flush=True)
        threading.Event().wait()
pipeline = oclreg.Pipeline(Stuck(), device="cpu")
for wait in [pipeline.run, pipeline.close]:
    try:
        wait()
    except KeyboardInterrupt:
        print("interrupted", flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        for _ in range(2):
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.stdout.readline() == "interrupted\n"
        assert process.wait(30) == 0


@needs_opencl
def test_the_sample_writes_files_with_no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    subprocess.run([sys.executable, ROOT / "samples/stream_frames.py", "clip"], check=True)
    first, last = oclreg.read("clip/frame_0.mhd").array, oclreg.read("clip/inverted_024.png").array
    assert np.abs(255 - first.astype(int) - last)[12:-12, 12:-12].max() <= 1


def test_motion_of_an_array():
    scene = np.pad(texture((64, 80)), 8)
    frames = np.array([np.roll(scene, (k, -k), axis=(0, 1)) for k in range(4)] + [0 * scene])
    with pytest.warns(oclreg.RegistrationWarning, match="1 frames"):
        corrected, motions = oclreg.correct_motion(frames, np.int64(1), device="cpu")
    np.testing.assert_allclose(corrected.array[:4], [frames[1]] * 4, atol=0.01)
    motions = pickle.loads(pickle.dumps(motions))
    np.testing.assert_allclose(
        [motion.translation for motion in motions], np.outer([-1, 0, 1, 2, 2], [-1, 1]), atol=0.02
    )
    assert [motion.status for motion in motions] == ["tracked"] * 4 + ["lost"]
    oclreg.write_motion_table("motion.csv", motions)
    np.testing.assert_allclose(np.loadtxt("motion.csv", delimiter=",", skiprows=1, usecols=3)[3], 2, atol=0.02)
    tracked = oclreg.MotionTracker(scene, transform="translation", device="cpu").track(frames[2])
    np.testing.assert_allclose(tracked.translation, (-2, 2), atol=0.02)


def test_a_plain_reference_and_mask_lie_on_the_frames():
    scene = texture((80, 80))
    frames = np.stack([np.roll(scene, shift, axis=1) for shift in range(3)])
    series = oclreg.Image(frames, spacing=(3, 3), origin=(-400, 200))
    _, motions = oclreg.correct_motion(series, frames[0], mask=np.pad(np.ones((60, 60), bool), 10))
    np.testing.assert_allclose([motion.translation for motion in motions], [(0, 0), (3, 0), (6, 0)], atol=0.1)


def test_a_batch_stops_at_an_exception_and_resumes():
    oclreg.write("a.mha", texture((48, 56)))
    pairs = [{"name": f"p{k}", "fixed": "a.mha", "moving": "a.mha"} for k in range(8)] + [("a.mha", "gone.mha")]

    def stop(report):
        raise LookupError(report.name)

    with pytest.raises(LookupError):
        oclreg.register_batch(pairs, "out", "translation", devices="cpu", on_pair=stop)
    with pytest.warns(oclreg.RegistrationWarning, match="1 of the pairs"):
        reports = oclreg.register_batch(pairs, "out", "translation", devices=["cpu"])
    assert [report.status for report in reports] == ["success"] * 8 + ["error"]
    assert 1 <= sum(report.resumed for report in reports) < 8
    assert (reports[-1].name, "gone.mha" in reports[-1].message) == ("gone-to-a", True)
    with pytest.raises(oclreg.ArgumentError, match="mask"):
        oclreg.register_batch([{"fixed": "a.mha", "moving": "a.mha", "mask": "a.mha"}], "out")
