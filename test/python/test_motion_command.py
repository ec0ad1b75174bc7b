"""`oclreg motion`, against motion that SimpleITK applied."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from phantoms import assert_same_grid, centre, inner_points, mapped, oblique, pixels_of, save, texture


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def numbers(rows, *columns):
    return np.array([[float(row[column]) for column in columns] for row in rows])


def shifted_frames(count):
    pixels = np.pad(np.uint8(250 * texture((64, 80))), 10)
    return np.array([np.roll(pixels, (-k, 2 * k), axis=(0, 1)) for k in range(count)])


def test_a_4d_series(oclreg):
    volume = oblique(texture((24, 48, 56)), (2, 2, 3))
    steps = np.array([0.01, -0.012, 0.02, 1.1, -0.7, 0.9]) * np.arange(4)[:, None]
    motions = [sitk.Euler3DTransform(centre(volume), *step[:3], step[3:]) for step in steps]
    series = sitk.JoinSeries(
        [sitk.Resample(volume, motion.GetInverse(), sitk.sitkBSpline) for motion in motions], 0, 2.5
    )
    oclreg("motion", save("bold.nii.gz", series), "-o", "still.nii.gz", "--interpolation", "bspline")

    assert_same_grid(sitk.ReadImage("still.nii.gz"), series)
    assert np.abs(pixels_of("still.nii.gz") - pixels_of(volume)).mean() < 0.002
    rows = table("still-motion.csv")
    np.testing.assert_allclose(numbers(rows, "shift_x", "shift_y", "shift_z"), steps[:, 3:], atol=0.06)
    np.testing.assert_allclose(numbers(rows, "degrees_x", "degrees_y", "degrees_z"), np.degrees(steps[:, :3]), atol=0.1)
    matrix = numbers(rows, *(f"m{i}{j}" for i in "123" for j in "1234"))[-1].reshape(3, 4)
    points = inner_points(volume)
    np.testing.assert_allclose(points @ matrix[:, :3].T + matrix[:, 3], mapped(motions[-1], points), atol=0.1)


def test_a_stack_with_a_blank_frame(oclreg):
    frames = shifted_frames(5)
    frames[0] = 0
    save("stack.tif", sitk.GetImageFromArray(frames))
    assert "reference is blank" in oclreg("motion", "stack.tif", "-o", "still.tif", status=1).stderr
    run = oclreg("motion", "stack.tif", "-o", "still.tif", "--reference-frame", 2, "--table", "t.csv", status=3)
    assert "1 of 5 frames" in run.stderr
    assert [row["status"] for row in table("t.csv")] == ["lost", *["tracked"] * 4]
    assert np.abs(pixels_of("still.tif")[1:] - frames[2].astype(int)).max() <= 2


def test_numbered_files_keep_their_numbers(oclreg):
    frames, names = shifted_frames(4), ["008", "9", "10", "12"]
    for frame, name in zip(frames, names, strict=True):
        save(f"frame_{name}.mhd", sitk.GetImageFromArray(frame))
    Path("frame_notes.mhd").touch()
    oclreg("motion", "frame_#.mhd", "-o", "out/still_#.png", "-r", "frame_9.mhd", "--transform", "translation")
    assert sorted(os.listdir("out")) == sorted(["still-motion.csv", *(f"still_{name}.png" for name in names)])
    rows = table("out/still-motion.csv")
    assert [row["frame"] for row in rows] == names
    np.testing.assert_allclose(numbers(rows, "shift_x", "shift_y"), np.outer([-1, 0, 1, 2], [2, -1]), atol=0.02)

    for series in ["all.tif", "all.nrrd"]:
        oclreg("motion", "frame_#.mhd", "-o", series)
        assert np.abs(pixels_of(series) - frames[0].astype(int)).max() <= 2


def test_the_data_file_of_a_renamed_header_is_never_replaced(oclreg):
    save("old.mhd", sitk.GetImageFromArray(np.stack(shifted_frames(3))))
    os.rename("old.mhd", "new.mhd")
    before = Path("old.raw").read_bytes()
    assert "would overwrite the input new.mhd" in oclreg("motion", "new.mhd", "-o", "old.mhd", status=1).stderr
    assert Path("old.raw").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["none_#.png", "-o", "out_#.png"], "no file has this name"),
        (["f#.png", "-o", "./f#.png"], "would overwrite"),
        (["f#.png", "-o", "out.png"], "holds one 2D image"),
        (["f#.png", "-o", "out.nii", "--reference-frame", "3"], "frames are 0 to 2"),
        (["f#.png", "-o", "out.nii"], "f2.png"),
        (["twice#.png", "-o", "out.nii"], "have the same number"),
    ],
)
def test_errors_name_their_cause(oclreg, arguments, cause):
    for name in ["f0.png", "f1.png", "twice1.png", "twice01.png"]:
        save(name, sitk.GetImageFromArray(shifted_frames(1)[0]))
    Path("f2.png").write_bytes(Path("f1.png").read_bytes()[:100])
    before = sorted(os.listdir())
    assert cause in oclreg("motion", *arguments, status=1).stderr
    assert sorted(os.listdir()) == before
