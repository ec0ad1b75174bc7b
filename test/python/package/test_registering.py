"""Registration, its files, and elastix's."""

import json
import logging
import os
import pickle
import subprocess
import sys
from pathlib import Path

import elastix_files
import numpy as np
import oclreg
import pytest
from users import assert_same_image, miss, needs_opencl, noise, pair


def test_the_first_example_writes_what_the_command_does():
    for name, image in zip(("fixed.mha", "moving.mha"), pair(), strict=False):
        oclreg.write(name, image)
    result = oclreg.register(oclreg.read("fixed.mha"), oclreg.read(Path("moving.mha")))
    pickle.loads(pickle.dumps(result)).save("ours")
    subprocess.run([sys.executable, "-m", "oclreg", "register", "fixed.mha", "moving.mha", "-o", "theirs"], check=True)
    assert sorted(os.listdir("ours")) == sorted(os.listdir("theirs"))
    for name in set(os.listdir("ours")) - {"report.json"}:
        assert Path("ours", name).read_bytes() == Path("theirs", name).read_bytes(), name
    report = json.loads(Path("ours/report.json").read_text())
    assert [stage["iterations"] for stage in report["stages"]] == [stage.iterations for stage in result.stages]
    np.testing.assert_array_equal(oclreg.read("ours/warped.mha"), result.warp())
    np.testing.assert_array_equal(oclreg.read("ours/overlay.png"), result.overlay())
    assert miss(oclreg.read_transform("ours"), result.transform, result.fixed) < 1e-4


def test_saving_never_replaces_an_input():
    fixed, moving, _ = pair()
    os.mkdir("out")
    oclreg.write("out/warped.nii.gz", moving)
    with pytest.raises(oclreg.Error, match="input"):
        oclreg.register(fixed, "out/warped.nii.gz", "translation").save("out")
    np.testing.assert_array_equal(oclreg.read("out/warped.nii.gz"), moving)


def test_options():
    fixed, moving, truth = pair()
    spoiled = np.array(fixed)
    spoiled[:, :20] = noise((64, 20))
    mask = np.broadcast_to(np.arange(72) >= 20, spoiled.shape)
    points = fixed.geometry.center + noise((4, 2)) / 10
    result = oclreg.register(
        oclreg.Image(spoiled, fixed.geometry),
        moving,
        "rigid",
        metric="mean-squares",
        preset="accurate",
        fixed_mask=oclreg.Image(mask, fixed.geometry),
        initial=oclreg.Transform.translation((2, -1)),
        fixed_points=points,
        moving_points=truth.map(points),
    )
    assert (result.verdict, result.stages[-1].name, result.stages[-1].metric) == ("success", "rigid", "mean-squares")
    assert "search" not in [stage.name for stage in result.stages]
    assert miss(result.transform, truth, fixed) < 0.1


def test_plain_masks_and_labels_lie_on_their_image():
    fixed, moving, _ = pair()
    left = np.broadcast_to(np.arange(72) < 50, fixed.shape)
    plain = oclreg.register(fixed, moving, "rigid", fixed_mask=left, moving_mask=left)
    placed = oclreg.Image(left, fixed.geometry)
    explicit = oclreg.register(fixed, moving, "rigid", fixed_mask=placed, moving_mask=placed)
    np.testing.assert_array_equal(plain.transform.matrix, explicit.transform.matrix)
    assert_same_image(plain.warp(moving.array), plain.warp())
    with pytest.raises(oclreg.ArgumentError, match=r"fixed_mask is a plain array of the shape \(72, 64\)"):
        oclreg.register(fixed, moving, fixed_mask=left.T)


@needs_opencl
def test_a_result_treats_a_borrowed_array_as_its_image_does():
    fixed, moving, _ = pair()
    array = np.array(moving)
    result = oclreg.register(fixed, oclreg.Image(array, moving.geometry), "translation")
    assert result.warp(device="opencl").array.any()
    array[:] = 0
    assert not result.warp(device="opencl").array.any()
    array[:] = 1
    assert oclreg.resample(result.moving, device="opencl").array.all()


@needs_opencl
def test_the_result_names_the_context_it_ran_in():
    fixed, moving, truth = pair()
    context = oclreg.Context()
    result = oclreg.register(fixed, moving, "translation", initial=truth, device=context)
    assert context.device.name in result.device
    assert fixed.transfers.uploads == 1


def test_progress_can_watch_cancel_and_fail():
    fixed, moving, _ = pair()
    fractions = []
    assert oclreg.register(fixed, moving, progress=lambda _, done: fractions.append(done)).verdict == "success"
    assert fractions == sorted(fractions) and fractions[-1] > 0.9
    assert oclreg.register(fixed, moving, progress=lambda _, done: done < 0.5).verdict == "cancelled"
    assert oclreg.register(fixed, moving, progress=lambda *_: np.False_).verdict == "cancelled"
    assert oclreg.register(fixed, moving, "rigid", progress=lambda *_: 0).verdict == "success"
    with pytest.raises(ZeroDivisionError):
        oclreg.register(fixed, moving, progress=lambda *_: 1 / 0)


def test_failure_is_not_silent():
    with pytest.warns(oclreg.RegistrationWarning, match="failed"):
        assert oclreg.register(noise((64, 64)), noise((64, 64), seed=1), "rigid").verdict == "failure"
    with pytest.warns(oclreg.RegistrationWarning, match="constant"):
        oclreg.register(np.ones((64, 64)), noise((64, 64)))


def test_files():
    image, _, transform = pair()
    name = os.fsdecode(b"caf\xe9 \xc3\xa9.nrrd")
    oclreg.write(name, image, compress=True)
    np.testing.assert_array_equal(oclreg.read(name), image)
    assert pickle.loads(pickle.dumps(oclreg.read(name))).path == Path(name).absolute()
    assert pickle.loads(pickle.dumps(oclreg.register(name, image, "translation"))).verdict == "success"
    oclreg.write_transform(Path("turn.tfm"), transform)
    np.testing.assert_allclose(oclreg.read_transform("turn.tfm").matrix, transform.matrix)
    oclreg.write_points("points.csv", [[1, 2], [3.5, 4]])
    assert oclreg.read_points("points.csv").tolist() == [[1, 2], [3.5, 4]]
    with pytest.raises(oclreg.FileError, match="No such file"):
        oclreg.read("x" + name)
    with pytest.raises(oclreg.ArgumentError, match="not a path"):
        oclreg.write(image, name)


def test_elastix_and_transformix(caplog):
    elastix_files.write_pair(2)
    keys = {"Transform": "TranslationTransform", "Metric": "AdvancedMeanSquares", "NumberOfResolutions": 2}
    keys |= {"Registration": "MultiResolutionRegistration", "Optimizer": "AdaptiveStochasticGradientDescent"}
    parameters = elastix_files.write_keys(
        Path("shift.txt"), keys | {"ImageSampler": "Random", "ResultImageFormat": "mha"}
    )
    with caplog.at_level(logging.INFO, "oclreg.elastix"):
        found = oclreg.elastix("f.mha", "m.mha", [parameters], "out", fixed_mask="f-mask.mha")
    assert caplog.records
    np.testing.assert_allclose(found.matrix[:2, 2], (1.5, -1), atol=0.6)
    oclreg.transformix("out/TransformParameters.0.txt", "again", image="m.mha", jacobian=True)
    assert_same_image(oclreg.read("again/result.mha"), oclreg.read("out/result.0.mha"))
    np.testing.assert_allclose(oclreg.read("again/spatialJacobian.mha"), 1)
    last = oclreg.write_elastix_transform("export", found, "f.mha")
    assert oclreg.read_elastix_grid(last).matches(oclreg.read("f.mha").geometry)
    np.testing.assert_allclose(oclreg.read_transform(last).matrix, found.matrix)
