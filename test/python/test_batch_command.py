"""`oclreg batch`, on small 2D pairs."""

import csv
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from phantoms import save, texture

QUICK = ("--transform", "translation", "--device", "cpu")


@pytest.fixture(autouse=True)
def images(in_scratch_folder):
    """data/K.mha is data/0.mha moved K pixels along x."""
    Path("data").mkdir()
    pixels = texture((64, 72))
    for k in range(4):
        save(f"data/{k}.mha", sitk.GetImageFromArray(np.roll(pixels, k, axis=1)))


def write_list(rows, header="name,fixed,moving", path="pairs.csv"):
    Path(path).write_text("\n".join([header, *rows]) + "\n")
    return path


def simple_list(count=3):
    return write_list([f"p{k},data/0.mha,data/{k % 3 + 1}.mha" for k in range(count)])


def summary(folder="out"):
    with open(f"{folder}/summary.csv", newline="") as file:
        return list(csv.DictReader(file))


def shift_in(name):
    return sitk.ReadTransform(f"out/{name}/linear.tfm").TransformPoint((30, 30))[0] - 30


def done_now(run):
    return sorted(line.split(":")[0] for line in run.stdout.splitlines() if ": success" in line)


def test_results_equal_those_of_register(oclreg):
    oclreg("batch", simple_list(), "-o", "out", "--device", "cpu", "--jobs", 2)
    oclreg("register", "data/0.mha", "data/2.mha", "-o", "alone", "--device", "cpu")
    for name in ["warped.mha", "field.nii", "linear.tfm", "overlay.png"]:
        assert Path("out/p1", name).read_bytes() == Path("alone", name).read_bytes()
    assert [(row["name"], row["status"]) for row in summary()] == [(f"p{k}", "success") for k in range(3)]


def test_pairs_spread_over_devices(oclreg):
    if "opencl:0" not in oclreg("devices").stdout:
        pytest.skip("no OpenCL device")
    oclreg("batch", simple_list(8), "-o", "out", "--transform", "translation", "--device", "opencl,cpu")
    assert len({row["device"] for row in summary()}) == 2
    np.testing.assert_allclose([shift_in(f"p{k}") for k in range(8)], np.arange(8) % 3 + 1, atol=0.1)


def test_bad_pairs_do_not_stop_the_rest(oclreg):
    Path("data/cut.mha").write_bytes(Path("data/1.mha").read_bytes()[:2000])
    save("data/flat.mha", sitk.Image(72, 64, sitk.sitkUInt8))
    rows = ["gone,data/0.mha,data/9.mha", "cut,data/0.mha,data/cut.mha", "half,data/0.mha,"]
    good = ["flat,data/0.mha,data/flat.mha", "fine,data/0.mha,data/1.mha"]
    run = oclreg("batch", write_list(rows + good), "-o", "out", *QUICK, status=1)
    assert [row["status"] for row in summary()] == ["error", "error", "error", "failure", "success"]
    for row, cause in zip(summary(), ["9.mha", "truncated", "no moving image", "constant"], strict=False):
        assert cause in row["message"]
        assert cause in run.stderr

    shutil.copy("data/2.mha", "data/9.mha")
    assert done_now(oclreg("batch", write_list(rows[:1] + good), "-o", "out", *QUICK, status=3)) == ["gone"]


def test_a_second_run_does_only_what_changed(oclreg):
    def run(*more):
        return done_now(oclreg("batch", "pairs.csv", "-o", "out", *QUICK, *more))

    save("data/3.mhd", sitk.ReadImage("data/3.mha"))
    rows = ["a,data/0.mha,data/1.mha", "b,data/0.mha,data/2.mha", "c,data/0.mha,data/3.mhd"]
    write_list(rows)
    assert run() == ["a", "b", "c"]
    write_list(rows[::-1])
    assert run() == []
    shutil.copy("data/3.mha", "data/1.mha")
    os.utime("data/3.raw")
    assert run() == ["a", "c"]
    assert shift_in("a") == pytest.approx(3, abs=0.1)
    Path("out/a/warped.mha").unlink()
    Path("out/b/batch.json").write_text("{")
    assert run() == ["a", "b"]
    assert run("--redo") == run("--preset", "fast") == ["a", "b", "c"]

    Path("moved").mkdir()
    for name in ["data", "out", "pairs.csv"]:
        shutil.move(name, "moved")
    assert done_now(oclreg("batch", "moved/pairs.csv", "-o", "moved/out", *QUICK, "--preset", "fast")) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes(oclreg, programs, stop):
    command = ["batch", simple_list(30), "-o", "out", *QUICK]
    with subprocess.Popen([programs / "oclreg", *command], stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline().split(":")[0]
        process.send_signal(stop)
        assert process.wait() == (130 if stop == signal.SIGINT else -stop)
    assert summary()[-1]["status"] == "pending"
    Path("out/p29").mkdir(exist_ok=True)
    Path("out/p29/.oclreg-0123abcd.partial").touch()
    assert first not in done_now(oclreg(*command))
    assert {row["status"] for row in summary()} == {"success"}
    assert not list(Path("out").glob("*/.oclreg*"))


@pytest.mark.parametrize("first", [0, 1])
def test_shards_share_a_folder(oclreg, programs, first):
    command = ["batch", simple_list(7), "-o", "out", *QUICK, "--shard"]
    assert done_now(oclreg(*command, f"{first + 1}/3")) == [f"p{k}" for k in range(first + 1, 7, 3)]
    assert [row["status"] for row in summary()].count("pending") == 5
    others = [subprocess.Popen([programs / "oclreg", *command, f"{first + k}/3", "-q"]) for k in (0, 2)]
    assert [process.wait() for process in others] == [0, 0]
    assert [row["status"] for row in summary()] == ["success"] * 7
    for wrong in ["4/3", "1", "0/0", "-1/3", "a/b", "/3"]:
        assert "--shard" in oclreg(*command[:-1], f"--shard={wrong}", status=2).stderr


def test_names_stay_inside_the_folder_and_apart(oclreg):
    names = [
        "../up",
        str(Path("away").resolve()),
        "..",
        ".",
        "a/b",
        "a_b",
        "A_B",
        "a_b",
        "summary.csv",
        "=1+1",
        "é" * 300,
    ]
    rows = [f"{name},data/0.mha,data/1.mha" for name in [*names, "", ""]]
    oclreg("batch", write_list(rows), "-o", "out", *QUICK)
    given = [row["name"] for row in summary()]
    assert len({name.lower() for name in given}) == len(rows)
    assert sorted(os.listdir("out")) == sorted([*given, "summary.csv"])
    assert sorted(os.listdir()) == ["data", "out", "pairs.csv"]
    assert (given[5], given[-2], given[-1]) == ("a_b", "data_1-to-data_0", "data_1-to-data_0-2")


def test_lists_as_people_save_them(oclreg):
    Path("lists").mkdir()
    text = 'Study;;\r\n\r\nMoving; Notes ;FIXED\r\n..\\data\\2.mha;"a; b";../data/0.mha\r\n;;\r\nMoving;Notes;FIXED\r\n'
    Path("lists/pairs.csv").write_text(text, encoding="utf-16", newline="")
    oclreg("batch", "lists/pairs.csv", "-o", "out", *QUICK)
    (row,) = summary()
    assert shift_in(row["name"]) == pytest.approx(2, abs=0.1)

    for header, cause in [
        ("fixed,other", "no header line"),
        ("fixed,moving", "no pair"),
        ("fixed,moving,mask", "mask"),
    ]:
        assert cause in oclreg("batch", write_list([], header), "-o", "out", status=1).stderr


def test_masks_and_a_transform_for_each_pair(oclreg):
    pixels = texture((64, 72))
    save("data/split.mha", sitk.GetImageFromArray(np.vstack([np.roll(pixels, 3, axis=1)[:32], pixels[32:]])))
    save("data/top.mha", sitk.GetImageFromArray(np.uint8(np.indices(pixels.shape)[0] < 28)))
    save("data/bottom.mha", sitk.GetImageFromArray(np.uint8(np.indices(pixels.shape)[0] > 36)))
    rows = [
        "top,data/0.mha,data/split.mha,data/top.mha,,",
        "bottom,data/0.mha,data/split.mha,,data/bottom.mha,",
        "bent,data/0.mha,data/1.mha,,,BSpline",
        "odd,data/0.mha,data/1.mha,,,elastic",
    ]
    oclreg(
        "batch", write_list(rows, "name,fixed,moving,Fixed Mask,movingMask,transform"), "-o", "out", *QUICK, status=1
    )
    np.testing.assert_allclose([shift_in("top"), shift_in("bottom")], [3, 0], atol=0.1)
    assert Path("out/bent/bspline.tfm").exists()
    assert "elastic" in summary()[3]["message"]


def test_inputs_are_never_overwritten(oclreg):
    oclreg("batch", simple_list(1), "-o", "out", *QUICK)
    assert "would overwrite" in oclreg("batch", "out/summary.csv", "-o", "out", status=1).stderr
    before = Path("out/p0/warped.mha").read_bytes()
    rows = ["p0,data/0.mha,data/3.mha", "next,data/0.mha,out/p0/warped.mha"]
    assert "would overwrite" in oclreg("batch", write_list(rows), "-o", "out", *QUICK, status=1).stderr
    assert Path("out/p0/warped.mha").read_bytes() == before


def test_memory_does_not_grow_with_the_list(programs):
    # A child's peak starts at its parent's, so a small process stands between.
    measure = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

    def peak_kilobytes(count):
        command = [programs / "oclreg", "batch", simple_list(count), "-o", f"out{count}", *QUICK, "-q"]
        return int(subprocess.check_output([sys.executable, "-c", measure, *command]))

    # Each pair's overlay alone is 4 MB.
    assert peak_kilobytes(40) < peak_kilobytes(10) + 30_000
