"""Runs the Python examples of each page, in their order and in one process."""

import re

import elastix_files
import numpy as np
import oclreg
import pytest
from users import ROOT, pair, run_python

EXAMPLES = {
    page.name: "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))
    for page in [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]
    if page.name != "cv2.md"  # That needs OpenCV's own package from the in-tree build.
}


def write_inputs():
    """The files that the examples name."""
    fixed, moving, _ = pair((24, 32, 40))
    oclreg.write("fixed.nii.gz", fixed)
    oclreg.write("moving.nii.gz", moving)
    oclreg.write("moving-labels.nii.gz", oclreg.Image(np.uint8(4 * moving.array), moving.geometry))
    oclreg.register(fixed, moving, preset="fast").save("result")
    series = np.array([np.roll(fixed.array, k, axis=2) for k in range(3)])
    oclreg.write("series.nii.gz", oclreg.Image(series, fixed.geometry))
    for k, volume in enumerate(series):
        oclreg.write(f"frame_{k}.mhd", np.uint8(200 * volume[12].clip(0, 1)))
    keys = {"Transform": "AffineTransform", "Metric": "AdvancedMeanSquares", "MaximumNumberOfIterations": 20}
    keys |= {"Registration": "MultiResolutionRegistration", "Optimizer": "AdaptiveStochasticGradientDescent"}
    elastix_files.write_keys("affine.txt", keys | {"ImageSampler": "Random", "NumberOfResolutions": 1})


@pytest.mark.parametrize("page", [page for page, code in EXAMPLES.items() if code])
def test_examples_run(page):
    if re.search(r"Context\(|Kernel\(|kernel void|opencl", EXAMPLES[page]) and not oclreg.devices():
        pytest.skip("no OpenCL device")
    write_inputs()
    run_python(EXAMPLES[page])
