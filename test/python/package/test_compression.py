"""The size of compressed files, which other programs must read."""

import zlib
from pathlib import Path

import numpy as np
import oclreg
import PIL.Image
import pytest
import SimpleITK as sitk


@pytest.mark.parametrize("name", ["a.png", "a.nii.gz", "a.nrrd", "a.tif"])
@pytest.mark.parametrize("blank_rows", [0, 700])
def test_noise_is_written_near_its_entropy(name, blank_rows):
    pixels = np.random.default_rng(0).integers(0, 16, (2003, 1001), np.uint8)
    pixels[:blank_rows] = 0
    oclreg.write(name, pixels, compress=True)
    back = np.array(PIL.Image.open(name)) if name == "a.png" else sitk.GetArrayFromImage(sitk.ReadImage(name))
    np.testing.assert_array_equal(back, pixels)
    # The difference of two such values has 4.72 bits.
    bits = 4.72 if name == "a.png" else 4
    assert Path(name).stat().st_size < (1.2 if blank_rows else 1.03) * pixels[blank_rows:].size * bits / 8


@pytest.mark.parametrize("spread", [4, 10])
def test_repeated_slices_of_noise_are_stored_once(spread):
    slices = np.random.default_rng(0).normal(128, spread, (40, 128, 128)).astype(np.uint8)
    oclreg.write("a.nii.gz", np.repeat(slices, 5, axis=0))
    assert Path("a.nii.gz").stat().st_size < 1.3 * len(zlib.compress(slices))
