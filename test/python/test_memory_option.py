"""`--memory` of `oclreg warp` and `oclreg register`."""

import json
from pathlib import Path

import numpy as np
import phantoms as ph
import pytest
import SimpleITK as sitk


def test_a_warp_in_tiles_writes_the_same_file(oclreg):
    volume = ph.oblique(ph.texture((40, 50, 60)))
    field = ph.save("field.nii", ph.field_of(ph.random_bspline(volume), volume))
    warp = ["warp", ph.save("image.nii", volume), "-t", field, "--device", "cpu"]
    oclreg(*warp, "-o", "whole.nii")
    oclreg(*warp, "-o", "tiled.nii", "--memory", "0.3mb")
    assert Path("whole.nii").read_bytes() == Path("tiled.nii").read_bytes()
    assert "needs at least" in oclreg(*warp, "-o", "none.nii", "--memory", "1KB", status=1).stderr
    assert not Path("none.nii").exists()


def test_a_registration_reports_the_levels_that_it_skips(oclreg):
    values = ph.texture((600, 640)).astype(np.float32)
    fixed = ph.save("fixed.nii", sitk.GetImageFromArray(values))
    moving = ph.save("moving.nii", sitk.GetImageFromArray(np.roll(values, (3, -5), (0, 1))))
    register = ["register", fixed, moving, "-o", "out", "--transform", "translation", "--device", "cpu"]
    assert "memory budget" in oclreg(*register, "--memory", "24MB").stdout
    assert json.loads(Path("out/report.json").read_text())["skipped_levels"] == 1
    np.testing.assert_allclose(sitk.ReadTransform("out/linear.tfm").TransformPoint((80, 70)), [75, 73], atol=0.2)
    assert sitk.ReadImage("out/warped.nii").GetSize() == (640, 600)
    assert "needs at least" in oclreg(*register, "--memory", "1MB", status=1).stderr


@pytest.mark.parametrize("size", ["0", "-1", "much", "nan"])
def test_a_bad_size_is_a_usage_error(oclreg, size):
    assert "--memory" in oclreg("warp", "a.nii", "-o", "b.nii", f"--memory={size}", status=2).stderr
