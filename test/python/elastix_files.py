"""Small images and parameter files, and both programs to run on them."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk

needs_elastix = pytest.mark.skipif(shutil.which("elastix") is None, reason="elastix is not installed")

PAIR = ["-f", "f.mha", "-m", "m.mha"]
MASKS = ["-fMask", "f-mask.mha", "-mMask", "m-mask.mha"]
BENDING = {
    "Registration": "MultiMetricMultiResolutionRegistration",
    "Metric": ["AdvancedNormalizedCorrelation", "TransformBendingEnergyPenalty"],
    "Metric1Weight": 20,
}
BASE = {
    "Transform": "BSplineTransform",
    "Metric": "AdvancedMattesMutualInformation",
    "Optimizer": "RegularStepGradientDescent",
    "ImageSampler": "Full",
    "NumberOfResolutions": 2,
    "MaximumNumberOfIterations": 2,
    "MaximumStepLength": 1.5,
    "MinimumStepLength": 0.001,
    "FinalGridSpacingInPhysicalUnits": 11,
    "AutomaticScalesEstimation": True,
    "ResultImagePixelType": "float",
    "ResultImageFormat": "mha",
    "DefaultOutputPrecision": 9,
}


def oblique(dims, angle):
    turn = (
        sitk.Euler3DTransform((0, 0, 0), angle, -angle / 2, 2 * angle)
        if dims == 3
        else sitk.Euler2DTransform((0, 0), angle)
    )
    return turn.GetMatrix()


def write_blobs(path, dims, angle, moved=False):
    """Smooth blobs. The moved ones are shifted, bent and on another grid."""
    size = np.array([18, 34, 16] if dims == 3 else [76, 40]) + 3 * moved
    spacing = np.array([2, 1, 2] if dims == 3 else [0.5, 1])
    direction = np.reshape(oblique(dims, angle), (dims, dims))
    middle = np.array([30, -40, 200][:dims])
    points = (np.moveaxis(np.indices(size[::-1])[::-1], 0, -1) - (size - 1) / 2) * spacing @ direction.T
    origin = middle + points[(0,) * dims]
    if moved:
        points = points - [1.5, -1, 0.5][:dims] + 0.8 * np.sin(points[..., ::-1] / 9)
    random = np.random.default_rng(5)
    values = sum(
        random.uniform(40, 100) * np.exp(-((points - random.uniform(-14, 14, dims)) ** 2).sum(-1) / 30)
        for _ in range(25)
    )
    image = sitk.GetImageFromArray(values.astype(np.float32))
    image.SetSpacing(spacing.tolist())
    image.SetOrigin(origin.tolist())
    image.SetDirection(direction.ravel().tolist())
    sitk.WriteImage(image, path)
    return image


def write_pair(dims, fixed_angle=0.1):
    images = write_blobs("f.mha", dims, fixed_angle), write_blobs("m.mha", dims, 0.07, moved=True)
    for name, image in zip("fm", images, strict=True):
        shape = np.array(image.GetSize()[::-1])
        radii = ((np.moveaxis(np.indices(shape), 0, -1) / shape - 0.45) ** 2).sum(-1)
        mask = sitk.GetImageFromArray((radii < 0.25).astype(np.uint8))
        mask.CopyInformation(image)
        sitk.WriteImage(mask, f"{name}-mask.mha")
    return images[0]


def write_keys(path, keys):
    def word(value):
        if isinstance(value, bool):
            return f'"{str(value).lower()}"'
        return f'"{value}"' if isinstance(value, str) else f"{value:.12g}"

    lists = {key: value if isinstance(value, list | tuple | np.ndarray) else [value] for key, value in keys.items()}
    Path(path).write_text("".join(f"({key} {' '.join(map(word, values))})\n" for key, values in lists.items()))
    return path


def numbers_of(path, key):
    return np.array(re.search(rf"\( ?{key} (.*?)\)", Path(path).read_text())[1].split(), float)


def grid_keys(image, prefix=""):
    dims = image.GetDimension()
    columns = np.reshape(image.GetDirection(), (dims, dims)).T.ravel()
    keys = {"Size": image.GetSize(), "Spacing": image.GetSpacing(), "Origin": image.GetOrigin(), "Direction": columns}
    return {prefix + key: value for key, value in keys.items()}


def run_theirs(program, *flags, out="theirs"):
    Path(out).mkdir(exist_ok=True)
    done = subprocess.run([program, *flags, "-out", out, "-threads", "1"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:]


def run_both(oclreg, program, *flags, device="cpu"):
    run_theirs(program, *flags)
    return oclreg(program, *flags, "-out", "ours", "--device", device)


def pixels(path):
    return sitk.GetArrayFromImage(sitk.ReadImage(path))


def assert_same_images(name, tolerance=1e-4, ties=0.0):
    ours, theirs = (sitk.ReadImage(f"{folder}/{name}") for folder in ("ours", "theirs"))
    assert (ours.GetPixelID(), ours.GetSize()) == (theirs.GetPixelID(), theirs.GetSize())
    for key, value in grid_keys(ours).items():
        np.testing.assert_allclose(value, grid_keys(theirs)[key], atol=1e-5)
    a, b = (sitk.GetArrayFromImage(image).astype(float) for image in (ours, theirs))
    assert np.mean(np.abs(a - b) > tolerance * max(np.ptp(b), 1)) <= ties, np.abs(a - b).max()


def column(path, name):
    header, *rows = (line.split("\t") for line in Path(path).read_text().splitlines())
    return np.array([float(row[header.index(name)] or "nan") for row in rows])


def assert_same_descent(stage=0, levels=2):
    # The first value depends on no step.
    for level in range(levels):
        ours, theirs = (
            column(f"{folder}/IterationInfo.{stage}.R{level}.txt", "2:Metric") for folder in ("ours", "theirs")
        )
        if stage == level == 0:
            np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-4)
        np.testing.assert_allclose(ours, theirs, rtol=1e-3)
    ours, theirs = (
        numbers_of(f"{folder}/TransformParameters.{stage}.txt", "TransformParameters") for folder in ("ours", "theirs")
    )
    np.testing.assert_allclose(ours, theirs, atol=5e-3 * np.abs(theirs).max())
