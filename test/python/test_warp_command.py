"""`oclreg warp`, `points` and `devices`."""

import os
import resource
from pathlib import Path

import numpy as np
import phantoms as ph
import pytest
import SimpleITK as sitk


@pytest.fixture
def image():
    volume = ph.oblique(ph.texture((14, 36, 40)))
    ph.save("image.nii.gz", volume)
    ph.save("field.nii", ph.field_of(ph.random_bspline(volume), volume))
    sitk.WriteTransform(ph.small_motion(volume), "rigid.mat")
    return volume


CHAIN = ["-t", "field.nii", "-t", "rigid.mat"]


def itk_chain():
    return sitk.CompositeTransform([sitk.ReadTransform("rigid.mat"), ph.field_transform("field.nii")])


@pytest.mark.parametrize(
    ("flags", "interpolator"),
    [
        ([], sitk.sitkLinear),
        (["--interpolation", "nearest"], sitk.sitkNearestNeighbor),
        (["--interpolation", "BSpline"], sitk.sitkBSpline3),
        (["--interpolation", "bspline", "--order", "5"], sitk.sitkBSpline5),
    ],
)
def test_a_chain_is_applied_in_ants_order(oclreg, image, flags, interpolator):
    oclreg("warp", *CHAIN, "image.nii.gz", "-o", "out.mha", "--outside", "-7", *flags)
    expected = ph.pixels_of(sitk.Resample(image, image, itk_chain(), interpolator, -7))
    assert np.mean(np.abs(ph.pixels_of("out.mha") - expected) > 1e-4) < 1e-3  # Ties may fall either way.


def test_labels_stay_exact(oclreg, image):
    labels = np.where(ph.pixels_of(image) > 0.4, 16777217, 7).astype(np.int32)
    source = ph.save("labels.nii", ph.oblique(labels))
    oclreg("warp", source, *CHAIN, "-o", "out.nii", "--interpolation", "label", "--border", "replicate")
    assert set(np.unique(ph.pixels_of("out.nii"))) == {7, 16777217}


def test_a_series_keeps_its_frames_and_time_step(oclreg, image):
    ph.save("series.nii", sitk.JoinSeries([image, 2 * image, 3 * image], 0, 2.5))
    oclreg("warp", "series.nii", "-t", "rigid.mat", "-o", "out.nii.gz")
    assert sitk.ReadImage("out.nii.gz").GetSpacing()[3] == 2.5
    expected = ph.pixels_of(sitk.Resample(image, ph.small_motion(image)))
    np.testing.assert_allclose(ph.pixels_of("out.nii.gz"), [expected, 2 * expected, 3 * expected], atol=1e-3)


def test_images_and_points_go_the_same_way_and_back(oclreg, image):
    fixed_points = ph.inner_points(image)
    moving_points = ph.mapped(itk_chain(), fixed_points)
    oclreg("points", ph.save_points("moving.csv", moving_points), *CHAIN, "-o", "fixed.csv")
    np.testing.assert_allclose(ph.load_points("fixed.csv"), fixed_points, atol=1e-3)
    oclreg("points", "fixed.csv", *CHAIN, "--inverse", "-o", "back.csv")
    np.testing.assert_allclose(ph.load_points("back.csv"), moving_points, atol=1e-3)

    said = oclreg("warp", "image.nii.gz", *CHAIN, "--inverse", "-o", "out.nii", "--field", "inverse.nii")
    assert "the inverse misses them by" in said.stdout
    np.testing.assert_allclose(ph.mapped(ph.field_transform("inverse.nii"), moving_points), fixed_points, atol=0.05)


def test_a_point_that_nothing_maps_to_is_reported(oclreg):
    ph.save("tear.mha", sitk.GetImageFromArray(np.full((20, 20, 2), 5, np.float32), isVector=True))
    Path("in.csv").write_text("x,y\n12,12\n2,10\n")
    assert "line 3" in oclreg("points", "in.csv", "-t", "tear.mha", "-o", "out.csv", status=3).stderr
    np.testing.assert_allclose(ph.load_points("out.csv")[0], [7, 7])


def test_the_jacobian_of_a_scale(oclreg, image):
    sitk.WriteTransform(sitk.ScaleTransform(3, [1.1] * 3), "scale.tfm")
    oclreg("warp", "image.nii.gz", "-t", "scale.tfm", "-o", "out.nii", "--jacobian", "j.nii", "--pixel-type", "uint8")
    np.testing.assert_allclose(ph.pixels_of("j.nii"), 1.331, rtol=1e-5)
    assert ph.pixels_of("out.nii").dtype == np.uint8


def test_added_transforms(oclreg, image):
    points = ph.inner_points(image)
    oclreg("points", ph.save_points("in.csv", points), *CHAIN, "--add", "--inverse", "-o", "out.csv")
    expected = ph.mapped(ph.small_motion(image), points) + ph.mapped(ph.field_transform("field.nii"), points) - points
    np.testing.assert_allclose(ph.load_points("out.csv"), expected, atol=1e-4)


@pytest.mark.parametrize("model", ["rigid", "thin-plate"])
def test_landmarks_give_a_transform(oclreg, image, model):
    points = ph.inner_points(image, 8)
    ph.save_points("f.csv", points)
    ph.save_points("m.csv", ph.mapped(ph.small_motion(image), points))
    landmarks = ["--fixed-points", "f.csv", "--moving-points", "m.csv", "--fit", model]
    oclreg("warp", "image.nii.gz", *landmarks, "-o", "out.nii")
    expected = ph.pixels_of(sitk.Resample(image, ph.small_motion(image)))
    np.testing.assert_allclose(ph.pixels_of("out.nii"), expected, atol=1e-3)


@pytest.mark.usefixtures("image")
@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-t", "rigid.mat", "-o", "./image.nii.gz"], 1, "would overwrite the input"),
        (["-t", "field.nii", "-o", "field.nii"], 1, "would overwrite the input"),
        (["-t", "rigid.mat", "-o", "absent/out.nii"], 1, "folder cannot be written"),
        (["-t", "rigid.mat", "-o", "out.png"], 1, "one 2D image"),
        (["-t", "absent.tfm", "-o", "out.nii"], 1, "absent.tfm: cannot be read"),
        (["-t", "image.nii.gz", "-o", "out.nii"], 1, "displacement field"),
        (["-t", ".", "-o", "out.nii"], 1, "report.json"),
        (["-t", "rigid.mat", "-o", "out.nii", "--device", "opencl:99"], 1, "no device 'opencl:99'"),
        (["-t", "rigid.mat", "-o", "out.nii", "--interpolation", "sinc"], 2, "nearest,linear,bspline,label"),
        (["-t", "rigid.mat", "-o", "out.nii", "--field", "out.nii"], 2, "two outputs"),
        (["-t", "", "-o", "out.nii"], 2, "empty"),
        (["-o", "out.nii"], 2, "give a transform"),
    ],
)
def test_mistakes_are_named_and_nothing_is_touched(oclreg, arguments, status, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in oclreg("warp", "image.nii.gz", *arguments, status=status).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.usefixtures("image")
def test_a_write_that_runs_out_of_room_keeps_the_old_file(oclreg):
    Path("out.nii").write_text("old")
    before = set(Path().iterdir())

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    said = oclreg("warp", "image.nii.gz", *CHAIN, "-o", "out.nii", status=1, preexec_fn=limit_file_size)
    assert "out.nii: cannot be written" in said.stderr
    assert Path("out.nii").read_text() == "old"
    assert set(Path().iterdir()) == before


def test_devices_says_why_there_is_no_gpu(oclreg):
    said = oclreg("devices", env={**os.environ, "OPENCV_OPENCL_RUNTIME": "disabled"}).stdout
    assert said.startswith("cpu")
    assert "OPENCV_OPENCL_RUNTIME" in said
