"""Line searches, iteration tables, kernel splines and the bending of chains, against elastix."""

import re
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from elastix_files import (
    BASE,
    BENDING,
    PAIR,
    assert_same_descent,
    assert_same_images,
    column,
    needs_elastix,
    numbers_of,
    run_both,
    run_theirs,
    write_keys,
    write_pair,
)

SMOOTH = BASE | {
    "Transform": "AffineTransform",
    "Metric": "AdvancedNormalizedCorrelation",
    "BSplineInterpolationOrder": 3,
    "NumberOfResolutions": 1,
    "MaximumNumberOfIterations": 4,
    "WriteResultImage": False,
}
LBFGS = {"Optimizer": "QuasiNewtonLBFGS", "GenerateLineSearchIterations": True}
CONJUGATE = LBFGS | {"Optimizer": "ConjugateGradient"}
EXACT = {"ShowExactMetricValue": True}
TABLES = {
    "lbfgs": {"Optimizer": "QuasiNewtonLBFGS", "LBFGSUpdateAccuracy": 2, "MaximumNumberOfIterations": 5},
    "lbfgs-long": LBFGS | {"StepLength": 4, "LineSearchValueTolerance": 0.3, "LineSearchGradientTolerance": 0.4},
    # Short steps extrapolate from small changes of the cost, which a correlation near 1 loses to rounding.
    "lbfgs-short": LBFGS | {"Metric": "AdvancedMeanSquares", "StepLength": 0.02, "LineSearchGradientTolerance": 0.1},
    "wolfe-stops": LBFGS | {"StepLength": 0.01, "MaximumNumberOfLineSearchIterations": 2},
    "wolfe-missed": CONJUGATE
    | {
        "MaximumNumberOfLineSearchIterations": 2,
        "StopIfWolfeNotSatisfied": False,
        "ConjugateGradientType": "SteepestDescent",
    },
    "conjugate": CONJUGATE | {"LineSearchGradientTolerance": 0.2},
    "fletcher": CONJUGATE | {"ConjugateGradientType": "FletcherReeves", "LineSearchGradientTolerance": 0.3},
    "flat": CONJUGATE | {"GradientMagnitudeTolerance": 1e-3},
    "several": LBFGS | BENDING | EXACT | {"Transform": "BSplineTransform", "MaximumNumberOfIterations": 2},
    "regular": EXACT | {"MinimumStepLength": 1, "MaximumNumberOfIterations": 9, "ExactMetricSampleGridSpacing": [3, 1]},
    "standard": BENDING | {"Optimizer": "StandardGradientDescent", "SP_a": 0, "Metric0ShowExactMetricValue": True},
    "seldom": {"Optimizer": "StandardGradientDescent", "SP_a": 30, "ExactMetricEveryXIterations": 2} | EXACT,
    "adaptive": EXACT
    | {"Optimizer": "AdaptiveStochasticGradientDescent", "AutomaticParameterEstimation": False, "SP_a": 50},
}


def write_inner_mask():
    """With it no sample leaves the moving image, so the cost is smooth."""
    fixed = write_pair(2, 0)
    mask = sitk.Cast(fixed * 0, sitk.sitkUInt8)
    mask[18:58, 10:30] = 1
    sitk.WriteImage(mask, "inner.mha")


@needs_elastix
@pytest.mark.parametrize("case", TABLES)
def test_tables_agree(oclreg, case):
    write_inner_mask()
    run_both(oclreg, "elastix", *PAIR, "-fMask", "inner.mha", "-p", write_keys("p.txt", SMOOTH | TABLES[case]))
    ours, theirs = (Path(folder, "IterationInfo.0.R0.txt").read_text() for folder in ("ours", "theirs"))
    real = r"-?\d+\.\d+"
    assert re.sub(real, "#", ours) == re.sub(real, "#", theirs)
    for name in theirs.splitlines()[0].split("\t"):
        if re.match("[234]|Exact", name):
            a, b = (column(f"{folder}/IterationInfo.0.R0.txt", name) for folder in ("ours", "theirs"))
            np.testing.assert_allclose(a, b, rtol=0.01, atol=2e-6 + 1e-3 * np.nanmax(np.abs(b)), err_msg=name)
    ours, theirs = (Path(folder, "elastix.log").read_text() for folder in ("ours", "theirs"))
    assert re.search("Stopping condition.*", theirs)[0] in ours


def test_conjugate_gradients_stop_when_the_value_stalls(oclreg):
    write_inner_mask()
    keys = {"Optimizer": "ConjugateGradient", "Transform": "BSplineTransform", "ValueTolerance": 0.5}
    write_keys("p.txt", SMOOTH | keys | {"MaximumNumberOfIterations": 50, "GradientMagnitudeTolerance": 0})
    assert "Almost no decrease" in oclreg("elastix", *PAIR, "-fMask", "inner.mha", "-p", "p.txt", "-out", "o").stdout
    assert len(column("o/IterationInfo.0.R0.txt", "2:Metric")) == 11


def test_a_line_search_comes_back_from_beyond_the_image(oclreg):
    write_inner_mask()
    write_keys("p.txt", SMOOTH | LBFGS | {"StepLength": 500, "Transform": "TranslationTransform"})
    oclreg("elastix", *PAIR, "-fMask", "inner.mha", "-p", "p.txt", "-out", "o")
    costs = column("o/IterationInfo.0.R0.txt", "2:Metric")
    assert np.isinf(costs[1])
    assert costs[-1] < -0.98 < costs[0]


def write_landmarks(dims):
    random = np.random.default_rng(3)
    points = [30, -40, 200][:dims] + random.uniform(-16, 16, (14, dims))
    for name, values in (("fp", points), ("mp", points + random.normal(0, 0.3, points.shape))):
        np.savetxt(f"{name}.txt", values, header="point\n14", comments="")


def skip_without(oclreg, device):
    if device == "opencl" and "opencl:0" not in oclreg("devices").stdout:
        pytest.skip("no OpenCL device")


@needs_elastix
@pytest.mark.parametrize(
    ("dims", "keys", "device"),
    [
        (2, {"SplineRelaxationFactor": 5}, "opencl"),
        (2, {"HowToCombineTransforms": "Add"}, "cpu"),
        (3, {"SplineRelaxationFactor": 0.1}, "cpu"),
        (3, {"SplineKernelType": "VolumeSpline"}, "cpu"),
        (3, {"SplineKernelType": "ElasticBodySpline", "SplinePoissonRatio": 0.4}, "cpu"),
        # Whatever the file says, elastix optimises this kernel with 0.25.
        (3, {"SplineKernelType": "ElasticBodyReciprocalSpline", "SplinePoissonRatio": 0.25}, "cpu"),
    ],
    ids=str,
)
def test_a_kernel_spline_is_optimised(oclreg, dims, keys, device):
    skip_without(oclreg, device)
    write_pair(dims, 0)
    write_landmarks(dims)
    write_keys("a.txt", BASE | {"Transform": "EulerTransform", "MaximumStepLength": 0.5, "ImageSampler": "Grid"})
    write_keys("b.txt", BASE | keys | {"Transform": "SplineKernelTransform", "ImageSampler": "Grid"})
    points = ["-fp", "fp.txt", "-mp", "mp.txt"][: 4 if keys.get("SplineRelaxationFactor") else 2]
    done = run_both(oclreg, "elastix", *PAIR, "-p", "a.txt", "-p", "b.txt", *points, device=device)
    assert ("Registered on CPU (" in done.stdout) == (device == "cpu")
    assert_same_descent(stage=1)
    for key in ("TransformParameters", "FixedImageLandmarks"):
        np.testing.assert_allclose(
            *(numbers_of(f"{each}/TransformParameters.1.txt", key) for each in ("ours", "theirs")), atol=0.02
        )
    run_theirs("transformix", "-tp", "ours/TransformParameters.1.txt", "-in", "m.mha")
    Path("theirs/result.mha").replace("theirs/result.1.mha")
    assert_same_images("result.1.mha", ties=1e-3)


@needs_elastix
@pytest.mark.parametrize(
    ("dims", "keys", "device"),
    [
        (2, {}, "opencl"),
        (3, {}, "cpu"),
        (3, {"HowToCombineTransforms": "Add"}, "cpu"),
        (3, {"Transform": "AffineTransform"}, "cpu"),
    ],
    ids=str,
)
def test_bending_includes_a_curved_initial_transform(oclreg, dims, keys, device):
    skip_without(oclreg, device)
    write_pair(dims, 0)
    first = SMOOTH | {"Transform": "BSplineTransform", "MaximumStepLength": 9, "ImageSampler": "Grid"}
    run_theirs("elastix", *PAIR, "-p", write_keys("a.txt", first), out="start")
    write_keys(
        "p.txt", first | BENDING | {"MaximumStepLength": 2, "Metric1Weight": 100, "MaximumNumberOfIterations": 3} | keys
    )
    run_both(oclreg, "elastix", *PAIR, "-t0", "start/TransformParameters.0.txt", "-p", "p.txt", device=device)
    assert_same_descent(levels=1)
    for name in ("2:Metric1", "4:||Gradient1||"):
        np.testing.assert_allclose(
            *(column(f"{each}/IterationInfo.0.R0.txt", name) for each in ("ours", "theirs")), rtol=2e-3, atol=1e-6
        )


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"Transform": "DeformationFieldTransform"}, "no parameters to optimise"),
        ({"Transform": "SplineKernelTransform"}, "-fp"),
        ({"Transform": "SplineKernelTransform"} | BENDING, "TransformBendingEnergyPenalty"),
        ({"Transform": "SplineKernelTransform", "SplineKernelType": "ThinPlateR2LogRSpline"}, "R2LogR"),
        ({"ResultImageFormat": "mnc"}, "mnc"),
        ({"ResultImageFormat": "dcm"}, "8 or 16 bits"),
        (LBFGS | {"LineSearchGradientTolerance": 0}, "tolerance for the gradient"),
    ],
)
def test_what_cannot_be_done_is_named_first(oclreg, keys, cause):
    write_pair(3, 0)
    files = ["-p", write_keys("a.txt", BASE), "-p", write_keys("b.txt", BASE | keys)]
    assert cause in oclreg("elastix", *PAIR, *files, "-out", "o", status=1).stderr
    assert [path.name for path in Path("o").iterdir()] == ["elastix.log"]
