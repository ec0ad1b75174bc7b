"""Streams numbered 8-bit grey frames through motion correction and a kernel of its own.

    python stream_frames.py [FOLDER [PATTERN]]

It shows them in a window, or writes them to FOLDER if there is no display or no tkinter. With no PATTERN, it first
makes a shaking clip there.
"""

import os
import sys
from importlib.util import find_spec

import numpy as np
import oclreg


class Inverter(oclreg.ProcessObject):
    program = """
        kernel void invert(read_only image2d_t src, write_only image2d_t dst) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imageui(dst, at, 255 - read_imageui(src, at));
        }"""

    def execute(self) -> None:
        frame = self.input()
        self.kernel("invert").set(src=frame, dst=self.output_like(frame)).run(frame)


def make_clip(pattern: str) -> str:
    random = np.random.default_rng(0)
    scene = oclreg.cast(128 + 700 * oclreg.gaussian(random.normal(size=(260, 340)), 4).array, "uint8").array
    frames = (scene[y : y + 240, x : x + 320] for x, y in random.integers(0, 10, (25, 2)))
    oclreg.Pipeline(oclreg.FileWriter(pattern).connect(oclreg.IterableStreamer(frames))).run()
    return pattern


def show(pipeline: oclreg.Pipeline) -> None:
    import tkinter

    window = tkinter.Tk()
    window.title("Any key ends the stream")
    window.bind("<Key>", lambda _: pipeline.close())
    window.protocol("WM_DELETE_WINDOW", pipeline.close)
    picture = tkinter.PhotoImage()
    tkinter.Label(window, image=picture).pack()
    for frame in pipeline:
        picture.configure(data=b"P5 %d %d 255 " % frame.geometry.size + frame.array.tobytes())
        window.update()


def main() -> None:
    folder = sys.argv[1] if len(sys.argv) > 1 else "oclreg-stream"
    pattern = sys.argv[2] if len(sys.argv) > 2 else make_clip(f"{folder}/frame_#.mhd")
    correction = oclreg.MotionCorrection()
    inverter = Inverter().connect(correction)
    if os.environ.get("DISPLAY") and find_spec("tkinter"):
        correction.connect(oclreg.FileStreamer(pattern, loop=True, frame_rate=25))
        show(oclreg.Pipeline(inverter))
    else:
        correction.connect(oclreg.FileStreamer(pattern))
        count = oclreg.Pipeline(oclreg.FileWriter(f"{folder}/inverted_###.png").connect(inverter)).run()
        print(f"Wrote {count} frames to {folder}")


if __name__ == "__main__":
    main()
