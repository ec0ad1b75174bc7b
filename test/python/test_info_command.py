"""`oclreg info`, on a known image and on other programs' files."""

import csv
import os
from pathlib import Path

import nibabel
import numpy as np
import pytest

FORMATS = Path(os.environ.get("OPENCV_TEST_DATA_PATH", "/nonexistent"), "formats")


def info(oclreg, path):
    return {line[:11].strip(): line[11:] for line in oclreg("info", path).stdout.splitlines()}


def numbers(text):
    return np.array(text.split(), float)


def test_info_describes_an_image(oclreg):
    values = np.array([[[1, np.nan, 4], [2, 2, 6]]] * 2, "float32")
    nibabel.save(nibabel.Nifti1Image(values.T, np.diag([2.0, 3, 4, 1])), "a.nii")
    assert info(oclreg, "a.nii") == {
        "type": "float32",
        "channels": "1",
        "size": "3 2 2",
        "spacing": "2 3 4",
        "origin": "0 0 0",
        "direction": "-1 0 0 0 -1 0 0 0 1",
        "axes": "RAS",
        "minimum": "1",
        "maximum": "6",
        "mean": "3",
        "not finite": "2",
    }


@pytest.mark.skipif(not FORMATS.exists(), reason="OPENCV_TEST_DATA_PATH has no formats folder")
def test_other_programs_files_give_their_listed_reading(oclreg):
    for row in csv.DictReader((FORMATS / "images.csv").read_text().splitlines()):
        path = FORMATS / row["file"]
        if path.name in ("test1d_ascii.nrrd", "test_customFields.nrrd"):
            assert "one-dimensional" in oclreg("info", path, status=1).stderr
            continue
        said = info(oclreg, path)
        if row["size"] and "not finite" not in said:
            ours = [float(said[key]) for key in ("minimum", "maximum", "mean")]
            assert ours == pytest.approx([float(row[key]) for key in ("min", "max", "mean")], 1e-6, 1e-6), path
        elif path.parent.name == "nifti":
            theirs = nibabel.load(path)
            assert float(said["mean"]) == pytest.approx(np.nanmean(theirs.get_fdata())), path
            axes = numbers(said["direction"]).reshape(3, 3) * numbers(said["spacing"])
            np.testing.assert_allclose(
                np.c_[axes, numbers(said["origin"])], theirs.affine[:3] * [[-1], [-1], [1]], atol=1e-4
            )
