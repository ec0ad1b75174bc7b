"""`oclreg register`, the case runner and the demonstration."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import phantoms as ph
import PIL.Image
import pytest
import SimpleITK as sitk


class Pair:
    """fixed(x) = moving(truth(x)), with the moving image on another grid."""

    def __init__(self, shape, deformed=False, extension=".nii.gz"):
        self.moving = ph.oblique(ph.texture(shape))
        self.truth = sitk.CompositeTransform([ph.small_motion(self.moving)])
        if deformed:
            self.truth.AddTransform(ph.random_bspline(self.moving))
        self.fixed = sitk.Resample(self.moving, self.truth, sitk.sitkBSpline3)[2:-1, 1:]
        self.points = ph.inner_points(self.fixed)
        self.files = [ph.save("fixed" + extension, self.fixed), ph.save("moving" + extension, self.moving)]

    def error(self, transform):
        return np.linalg.norm(ph.mapped(transform, self.points) - ph.mapped(self.truth, self.points), axis=1).mean()


VOLUME, SLICE = (24, 60, 64), (120, 128)


def report_of(folder):
    return json.loads(Path(folder, "report.json").read_text())


def load_chain(folder):
    paths = [f"{folder}/{name}" for name in reversed(report_of(folder)["chain"])]
    return sitk.CompositeTransform([ph.field_transform(p) if ".nii" in p else sitk.ReadTransform(p) for p in paths])


@pytest.mark.parametrize("shape", [VOLUME, SLICE])
@pytest.mark.parametrize(
    ("kind", "chain"),
    [
        ("rigid", ["linear.tfm"]),
        ("bspline", ["bspline.tfm", "linear.tfm"]),
        ("deformable", ["field.nii", "linear.tfm"]),
    ],
)
def test_an_exported_transform_is_the_same_in_simpleitk(oclreg, shape, kind, chain):
    pair = Pair(shape, deformed=kind != "rigid", extension=".mha")
    oclreg("register", *pair.files, "-o", "new/out", "--transform", kind, "--field", "new/out/whole.nii.gz")
    report = report_of("new/out")
    assert (report["verdict"], report["chain"], report["stages"][-1]["name"]) == ("success", chain, kind)
    assert report["device"]
    assert report["jacobian"]["folded_voxels"] == 0
    assert set(os.listdir("new/out")) == {*chain, "warped.mha", "overlay.png", "report.json", "whole.nii.gz"}

    exported = load_chain("new/out")
    assert pair.error(exported) < 0.5
    oclreg("points", ph.save_points("in.csv", pair.points), "-t", "new/out", "--inverse", "-o", "out.csv")
    np.testing.assert_allclose(ph.load_points("out.csv"), ph.mapped(exported, pair.points), atol=1e-3)
    inner = (slice(1, -1),) * len(shape)
    whole = ph.pixels_of(ph.field_of(exported, pair.fixed))
    np.testing.assert_allclose(ph.pixels_of("new/out/whole.nii.gz")[inner], whole[inner], atol=1e-3)
    warped = sitk.ReadImage("new/out/warped.mha")
    ph.assert_same_grid(warped, pair.fixed)
    expected = ph.pixels_of(sitk.Resample(pair.moving, pair.fixed, exported))
    np.testing.assert_allclose(ph.pixels_of(warped), expected, atol=1e-3)


@pytest.mark.skipif(not shutil.which("antsApplyTransformsToPoints"), reason="ANTs is not installed")
def test_an_exported_transform_is_the_same_in_ants(oclreg):
    pair = Pair(VOLUME, deformed=True)
    oclreg("register", *pair.files, "-o", "out")
    oclreg("points", ph.save_points("in.csv", pair.points), "-t", "out", "--inverse", "-o", "ours.csv")
    np.savetxt("in4.csv", np.pad(pair.points, ((0, 0), (0, 1))), delimiter=",", header="x,y,z,t", comments="")
    command = "antsApplyTransformsToPoints -d 3 -p 1 -i in4.csv -o ants.csv -t out/field.nii -t out/linear.tfm"
    subprocess.run(command.split(), check=True)
    theirs = np.loadtxt("ants.csv", delimiter=",", skiprows=1)[:, :3]
    np.testing.assert_allclose(ph.load_points("ours.csv"), theirs, atol=1e-3)


def test_a_result_folder_knows_both_grids_and_ignores_leftovers(oclreg):
    pair = Pair(SLICE)
    oclreg("register", *pair.files, "-o", "out")
    oclreg("register", *pair.files, "-o", "out", "--transform", "rigid")
    Path("out/field.nii").write_text("stale")
    oclreg("warp", pair.files[1], "-t", "out", "-o", "again.nii")
    np.testing.assert_allclose(ph.pixels_of("again.nii"), ph.pixels_of("out/warped.nii.gz"), atol=1e-5)
    oclreg("warp", pair.files[0], "-t", "out", "--inverse", "-o", "back.nii")
    ph.assert_same_grid(sitk.ReadImage("back.nii"), pair.moving)
    np.testing.assert_allclose(
        ph.pixels_of("back.nii")[30:-30, 30:-30], ph.pixels_of(pair.moving)[30:-30, 30:-30], atol=0.03
    )


def test_a_homography_between_photographs(oclreg):
    grey = (255 * ph.texture((150, 160))).astype(np.uint8)
    PIL.Image.fromarray(np.dstack([grey] * 3)).save("a é.png")
    PIL.Image.fromarray(np.roll(grey, (3, -5), (0, 1))).save('b "1".jpg', quality=95)
    oclreg("register", "a é.png", 'b "1".jpg', "-o", "out", "--transform", "homography")
    x, y, w = np.loadtxt("out/homography.txt") @ [80, 70, 1]
    np.testing.assert_allclose([x / w, y / w], [75, 73], atol=0.2)
    assert PIL.Image.open("out/warped.png").size == (160, 150)
    assert report_of("out")["moving"]["path"] == 'b "1".jpg'


def test_masks_landmarks_and_a_start_reach_the_registration(oclreg):
    pair = Pair(SLICE)
    rigid = ["register", *pair.files, "-o", "out", "--transform", "rigid"]
    sitk.WriteTransform(ph.small_motion(pair.moving), "start.mat")
    oclreg(*rigid, "--initial", "start.mat", "--metric", "mean-squares", "--preset", "fast", "--threads", "1")
    assert {(stage["name"], stage["metric"]) for stage in report_of("out")["stages"]} >= {("rigid", "mean-squares")}
    assert "search" not in [stage["name"] for stage in report_of("out")["stages"]]
    assert "would overwrite the input" in oclreg(*rigid, "--initial", "out", status=1).stderr

    for flag in ("--fixed-mask", "--moving-mask"):
        assert "mask" in oclreg(*rigid, flag, ph.save("empty.nii", pair.fixed > 9), status=1).stderr

    ph.save_points("f.csv", pair.points)
    ph.save_points("m.csv", ph.mapped(pair.truth, pair.points))
    oclreg(*rigid, "--fixed-points", "f.csv", "--moving-points", "m.csv")
    assert pair.error(load_chain("out")) < 0.1
    ph.save_points("m.csv", pair.points[1:])
    assert "pairs" in oclreg(*rigid, "--fixed-points", "f.csv", "--moving-points", "m.csv", status=1).stderr


def test_a_failure_is_said_and_its_estimate_kept(oclreg):
    for seed in (0, 1):
        ph.save(f"{seed}.nii", sitk.GetImageFromArray(np.random.default_rng(seed).normal(size=(40, 40, 40))))
    said = oclreg("register", "0.nii", "1.nii", "-o", "out", "--transform", "rigid", status=3)
    assert report_of("out")["verdict"] == "failure"
    assert report_of("out")["reason"] in said.stderr
    assert Path("out/linear.tfm").exists()


def test_a_constant_image_is_named(oclreg):
    said = oclreg(
        "register", Pair(SLICE).files[0], ph.save("flat.nii", sitk.Image(SLICE, sitk.sitkUInt8)), "-o", "out", status=3
    )
    assert "moving image is constant" in said.stderr


def test_the_report_counts_the_folds_of_a_start(oclreg):
    image = sitk.GetImageFromArray(ph.texture(SLICE))
    field = np.zeros((*SLICE, 2))
    field[50:60, 60:64, 0] = -2 * np.arange(4)  # These columns change places.
    start = ph.save("start.nii", sitk.GetImageFromArray(field, isVector=True))
    path = ph.save("a.nii", image)
    oclreg("register", path, path, "-o", "out", "--transform", "translation", "--initial", start)
    determinants = 1 + np.gradient(field[..., 0], axis=1)
    assert report_of("out")["jacobian"]["folded_voxels"] == pytest.approx(np.sum(determinants < 0), abs=10)
    assert report_of("out")["jacobian"]["folded_voxels"] > 0


def test_a_machine_with_no_display_and_no_driver_registers_on_the_cpu(oclreg):
    pair = Pair(SLICE)
    Path("vendors").mkdir()
    bare = {"OCL_ICD_VENDORS": os.path.abspath("vendors")}
    oclreg("register", *pair.files, "-o", "out", env=bare)
    assert "cpu" in report_of("out")["device"].lower()
    assert pair.error(load_chain("out")) < 0.5
    assert "vendor" in oclreg("register", *pair.files, "-o", "out", "--device", "gpu", env=bare, status=1).stderr


def test_outputs_are_checked_before_the_work(oclreg):
    flat = sitk.Image(20, 20, sitk.sitkUInt8)  # Registering it would be another error.
    files = [ph.save("a.nii", flat), ph.save("warped.nii", flat)]
    assert "would overwrite the input" in oclreg("register", *files, "-o", ".", status=1).stderr
    assert "cannot be created" in oclreg("register", *files, "-o", "a.nii/out", status=1).stderr
    assert "cannot hold" in oclreg("register", *files, "-o", "out", "--field", "f.png", status=1).stderr
    assert "of its own" in oclreg("register", *files, "-o", "out", "--field", "out/field.nii", status=1).stderr
    assert "of its own" in oclreg("register", "a.nii", "a.nii", "-o", ".", "--field", "warped.nii", status=1).stderr
    assert "no device" in oclreg("register", *files, "-o", "out", "--device", "opencl:99", status=1).stderr


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_old_result(programs):
    pair = Pair((64, 128, 128))
    Path("out").mkdir()
    Path("out/report.json").write_text("old")
    terminal, child_end = pty.openpty()
    command = [programs / "oclreg", "register", *pair.files, "-o", "out", "--device", "cpu", "--threads", "1"]
    with subprocess.Popen(command, stderr=child_end) as process:
        os.close(child_end)
        assert re.search(rb"\[[# ]+\] +\d+%", os.read(terminal, 200))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    os.close(terminal)
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"report.json": "old"}


def test_the_runner_scores_as_simpleitk_does(programs):
    pair = Pair(SLICE, deformed=True)
    ph.save_points("f.csv", pair.points)
    ph.save_points("m.csv", ph.mapped(pair.truth, pair.points))
    labels = [sitk.Cast(4 * sitk.Abs(image), sitk.sitkUInt8) for image in (pair.fixed, pair.moving)]
    images = ",".join(pair.files)
    Path("cases.csv").write_text(
        "name,transform,fixed,moving,fixed_truth,moving_truth,labels\n"
        f"marks,affine,{images},f.csv,m.csv,\n"
        f"areas,rigid,{images},{ph.save('f.nii', labels[0])},{ph.save('m.nii', labels[1])},1 2\n"
    )
    command = [programs / "oclreg_cases", "cases.csv", "--device", "cpu", "--repeat", "1", "--fields", "."]
    rows = [line.split() for line in subprocess.check_output(command, text=True).splitlines()]
    assert float(rows[1][3]) == pytest.approx(pair.error(ph.field_transform("marks.nii")), abs=1e-3)
    moved = sitk.Resample(labels[1], labels[0], ph.field_transform("areas.nii"), sitk.sitkNearestNeighbor)
    a, b = ph.pixels_of(labels[0]), ph.pixels_of(moved)
    dice = np.mean([2 * np.sum((a == k) & (b == k)) / (np.sum(a == k) + np.sum(b == k)) for k in (1, 2)])
    assert float(rows[2][3]) == pytest.approx(dice, abs=1e-3)


def test_an_opencl_device_is_named_and_its_memory_counted(oclreg, programs):
    found = re.search(r"^opencl:0 +([^:(]+)", oclreg("devices").stdout, re.MULTILINE)
    if found is None:
        pytest.skip("no OpenCL device")
    pair = Pair((400, 400))
    oclreg("register", *pair.files, "-o", "out", "--transform", "rigid", "--device", "opencl")
    assert found[1].strip() in report_of("out")["device"]
    assert pair.error(load_chain("out")) < 0.1

    points = ph.save_points("points.csv", pair.points)
    header = "name,transform,fixed,moving,fixed_truth,moving_truth,labels\n"
    Path("cases.csv").write_text(header + ",".join(["a", "rigid", *pair.files, points, points]))
    table = subprocess.check_output([programs / "oclreg_cases", "cases.csv", "--device", "opencl"], text=True)
    assert float(table.splitlines()[1].split()[9]) >= 1  # The two images alone take 1.3 MB.


def test_the_demonstration_reduces_the_error(programs):
    scan = ph.save("scan.nii", ph.oblique(ph.texture((56, 64, 60)), (3, 3, 3)))
    said = subprocess.check_output([programs / "oclreg_demo", "out", scan], text=True)
    before, after = map(float, re.findall(r"([\d.]+) mm", said))
    assert after < before / 10
    assert Path("out/overlay.png").exists()
