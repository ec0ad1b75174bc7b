"""`oclreg elastix` against elastix. With the full sampler both are deterministic, so their steps must agree.

The fixed grid is not oblique: on such a grid, rounding makes elastix leave out some border voxels.
"""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from elastix_files import (
    BASE,
    BENDING,
    MASKS,
    PAIR,
    assert_same_descent,
    assert_same_images,
    column,
    needs_elastix,
    numbers_of,
    pixels,
    run_both,
    run_theirs,
    write_keys,
    write_pair,
)

STOCHASTIC = BASE | {
    "Optimizer": "AdaptiveStochasticGradientDescent",
    "ImageSampler": "RandomCoordinate",
    "NumberOfSpatialSamples": 600,
    "NewSamplesEveryIteration": True,
    "MaximumNumberOfIterations": 100,
}


CASES = {
    "mattes": {},
    "windows": {
        "FixedKernelBSplineOrder": [3, 2],
        "NumberOfFixedHistogramBins": [12, 21],
        "MovingLimitRangeRatio": 0.1,
    },
    "nmi": {"Metric": "NormalizedMutualInformation", "Transform": "AffineTransform", "FixedKernelBSplineOrder": 1},
    "squares": {"Metric": "AdvancedMeanSquares", "Transform": "EulerTransform", "BSplineInterpolationOrder": [3, 2]},
    "normalized": {"Metric": "AdvancedMeanSquares", "UseNormalization": True, "BSplineTransformSplineOrder": 1},
    "correlation": {
        "Metric": "AdvancedNormalizedCorrelation",
        "Transform": "EulerTransform",
        "ComputeZYX": True,
        "AutomaticScalesEstimation": False,
        "Scales": 200,
    },
    "raw": {
        "Metric": "AdvancedNormalizedCorrelation",
        "SubtractMean": False,
        "Transform": "TranslationTransform",
        "Interpolator": "LinearInterpolator",
    },
    "bending": BENDING,
    "relative": BENDING | {"UseRelativeWeights": True, "Metric1RelativeWeight": 0.1},
    "quadratic": BENDING | {"BSplineTransformSplineOrder": 2, "FinalGridSpacingInPhysicalUnits": 11.317},
    "recursive": {
        "FixedImagePyramid": "FixedRecursiveImagePyramid",
        "MovingImagePyramid": "MovingRecursiveImagePyramid",
        "ImageSampler": "Grid",
    },
    "generic": {
        "FixedImagePyramid": "FixedGenericImagePyramid",
        "MovingImagePyramid": "MovingGenericImagePyramid",
        "PassiveEdgeWidth": 1,
    },
    "standard": {"Optimizer": "StandardGradientDescent", "SP_a": 300, "MovingImageDerivativeScales": [1, 0.5, 0]},
    "adaptive": {
        "Optimizer": "AdaptiveStochasticGradientDescent",
        "AutomaticParameterEstimation": False,
        "SP_a": 200,
        "SigmoidInitialTime": 5,
        "MaximumNumberOfIterations": 4,
    },
    "displacement": {
        "Optimizer": "AdaptiveStochasticGradientDescent",
        "ASGDParameterEstimationMethod": "DisplacementDistribution",
        "NoiseCompensation": False,
        "Transform": "AffineTransform",
        "MaximumStepLength": 0.5,
    },
    "gravity": {
        "Transform": "AffineTransform",
        "AutomaticTransformInitialization": True,
        "AutomaticTransformInitializationMethod": "CenterOfGravity",
        "CenterOfGravityUsesLowerThreshold": True,
        "LowerThresholdForCenterGravity": 40,
        "NumberOfSamplesForCenteredTransformInitialization": 400,
    },
    "labelled": {"Transform0FinalGridSpacingInPhysicalUnits": 7.3, "Optimizer0MaximumStepLength": 0.4},
    "undirected": {"UseDirectionCosines": False, "Transform": "AffineTransform"},
}


@needs_elastix
@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("case", CASES)
def test_steps_agree(oclreg, dims, case):
    write_pair(dims, 0)
    run_both(oclreg, "elastix", *PAIR, "-p", write_keys("p.txt", BASE | CASES[case]))
    assert_same_descent()


@needs_elastix
@pytest.mark.parametrize("method", ["GeometricalCenter", "CenterOfGravity", "Origins", "GeometryTop"])
def test_starts_and_eroded_masks(oclreg, method):
    write_pair(3, 0)
    keys = {
        "Transform": "AffineTransform",
        "AutomaticTransformInitialization": True,
        "AutomaticTransformInitializationMethod": method,
        "ErodeMovingMask": [False, True],
        "CheckNumberOfSamples": False,
    }
    run_both(oclreg, "elastix", *PAIR, *MASKS, "-p", write_keys("p.txt", BASE | keys))
    np.testing.assert_allclose(
        *(numbers_of(f"{folder}/TransformParameters.0.txt", "CenterOfRotationPoint") for folder in ("ours", "theirs")),
        atol=1e-4,
    )
    assert_same_descent()


@needs_elastix
@pytest.mark.parametrize(("combination", "device"), [("Compose", "cpu"), ("Add", "cpu"), ("Compose", "opencl")])
def test_chain_with_several_images_and_points(oclreg, combination, device):
    if device == "opencl" and "opencl:0" not in oclreg("devices").stdout:
        pytest.skip("no OpenCL device")
    write_pair(2, 0)
    Path("fp.txt").write_text("point 2 30 -40 35 -32")
    Path("mp.txt").write_text("index 2 30 22 40 30")
    metrics = [
        "AdvancedMattesMutualInformation",
        "AdvancedNormalizedCorrelation",
        "TransformBendingEnergyPenalty",
        "CorrespondingPointsEuclideanDistanceMetric",
    ]
    last = (
        BASE
        | BENDING
        | {"Metric": metrics, "Metric1Weight": 1, "Metric3Weight": 0.01, "HowToCombineTransforms": combination}
    )
    write_keys("a.txt", BASE | {"Transform": "AffineTransform"})
    done = run_both(
        oclreg,
        "elastix",
        *PAIR,
        "-p",
        "a.txt",
        "-p",
        write_keys("b.txt", last),
        "-fp",
        "fp.txt",
        "-mp",
        "mp.txt",
        device=device,
    )
    assert ("Registered on CPU (" in done.stdout) == (device == "cpu")
    assert_same_descent(stage=1)
    assert {path.name for path in Path("ours").iterdir()} == {path.name for path in Path("theirs").iterdir()}
    run_theirs("transformix", "-tp", "ours/TransformParameters.1.txt", "-in", "m.mha")
    Path("theirs/result.mha").replace("theirs/result.1.mha")
    assert_same_images("result.1.mha", ties=1e-3)


@needs_elastix
def test_an_image_for_each_metric(oclreg):
    write_pair(2, 0)
    twice = {
        "Interpolator": "BSplineInterpolator",
        "ImageSampler": "Full",
        "FixedImagePyramid": "FixedSmoothingImagePyramid",
        "MovingImagePyramid": "MovingSmoothingImagePyramid",
    }
    keys = (
        BASE
        | BENDING
        | {key: [name] * 2 for key, name in twice.items()}
        | {"Metric": [BASE["Metric"], "AdvancedMeanSquares"]}
    )
    write_keys(
        "p.txt", keys | {"FixedImagePyramid1Schedule": [4, 3, 2, 2], "WritePyramidImagesAfterEachResolution": True}
    )
    images = ["-f0", "f.mha", "-m0", "m.mha", "-f1", "f-mask.mha", "-m1", "m-mask.mha"]
    run_both(oclreg, "elastix", *images, *MASKS[:2], "-p", "p.txt")
    assert_same_descent()
    assert_same_images("FixedImagePyramid1.0.R0.mha")


@needs_elastix
@pytest.mark.parametrize("transform", ["AffineTransform", "BSplineTransform"])
def test_estimated_gain_is_alike(oclreg, transform):
    write_pair(3, 0)
    keys = STOCHASTIC | {
        "Transform": transform,
        "NumberOfResolutions": 1,
        "MaximumNumberOfIterations": 1,
        "NumberOfGradientMeasurements": 30,
        "NumberOfSamplesForExactGradient": 2000,
        "MaximumStepLength": 0.3,
    }
    run_both(oclreg, "elastix", *PAIR, "-p", write_keys("p.txt", keys))
    for key in ("SP_a", "SigmoidScale"):
        np.testing.assert_allclose(
            *(numbers_of(f"{folder}/elastix.log", key) for folder in ("ours", "theirs")), rtol=0.3, atol=1e-6
        )


def mismatch(path):
    fixed, result = pixels("f.mha"), pixels(path)
    inner = (slice(5, -5),) * fixed.ndim
    return np.std((result - fixed)[inner]) / np.std(fixed[inner])


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"ImageSampler": "Random"},
        {"UseRandomSampleRegion": True, "SampleRegionSize": 30, "MaximumNumberOfIterations": 400},
        {"Optimizer": "QuasiNewtonLBFGS", "ImageSampler": "Full"},
        {"Optimizer": "ConjugateGradient", "ImageSampler": "Grid"},
        {"Optimizer": "ConjugateGradient", "ImageSampler": "Grid", "ConjugateGradientType": "PolakRibiere"},
        {"FixedImagePyramid": "FixedShrinkingImagePyramid", "MovingImagePyramid": "OpenCLMovingGenericImagePyramid"},
    ],
    ids=str,
)
def test_it_aligns(oclreg, keys):
    write_pair(2, 0)
    write_keys("p.txt", STOCHASTIC | {"Metric": "AdvancedNormalizedCorrelation", "MaximumStepLength": 0.8} | keys)
    oclreg("elastix", *PAIR, "-p", "p.txt", "-out", "o", "--device", "cpu")
    assert mismatch("o/result.0.mha") < 0.05


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("metric", ["AdvancedMeanSquares", "AdvancedMattesMutualInformation"])
def test_gradients_that_elastix_cannot_check(oclreg, dims, metric):
    """A short step of length s down the gradient g lowers the cost by s |g|, if g is right."""
    write_pair(dims, 0)
    keys = (
        BASE
        | BENDING
        | {
            "Transform": "SimilarityTransform",
            "Metric": [metric, "DisplacementMagnitudePenalty"],
            "Metric1Weight": 0.01,
            "MovingKernelBSplineOrder": 2,
            "Optimizer": "QuasiNewtonLBFGS",
            "BSplineInterpolationOrder": 3,
        }
    )
    write_keys(
        "p.txt",
        keys
        | {
            "StepLength": [1, 0.01],
            "GenerateLineSearchIterations": True,
            "MaximumNumberOfIterations": [3, 2],
            "ErodeFixedMask": True,
            "ImagePyramidSchedule": [3] * 2 * dims,
        },
    )
    oclreg("elastix", *PAIR, *MASKS[:2], "-p", "p.txt", "-out", "o", "--device", "cpu")
    costs, slopes = (column("o/IterationInfo.0.R1.txt", name) for name in ("2:Metric", "4a:||Gradient||"))
    assert costs[0] - costs[1] == pytest.approx(0.01 * slopes[:2].mean(), rel=0.03)


DISPLACEMENT = BENDING | {
    "Metric": ["AdvancedNormalizedCorrelation", "DisplacementMagnitudePenalty"],
    "Metric1Weight": 0.02,
}
SIMILARITY = {"Transform": "SimilarityTransform", "Metric": "AdvancedMeanSquares"}
GRAVITY = {"AutomaticTransformInitialization": True, "AutomaticTransformInitializationMethod": "CenterOfGravity"}
UNSCALED = GRAVITY | {"Transform": "SimilarityTransform", "AutomaticScalesEstimation": False, "MaximumStepLength": 0.5}
SHRINKING = {f"{side}ImagePyramid": f"{side}ShrinkingImagePyramid" for side in ("Fixed", "Moving")}


@pytest.mark.parametrize(
    ("dims", "keys", "name", "recorded"),
    [
        (2, SIMILARITY, "2:Metric", [225.772115, 324.587105, 149.085724]),
        (3, SIMILARITY, "2:Metric", [36.854597, 107.141697, 36.470709]),
        (2, UNSCALED, "2:Metric", [-1.614447, -1.550541, -1.610769]),
        (3, UNSCALED, "2:Metric", [-1.456215, -1.415253, -1.456438]),
        (2, DISPLACEMENT | {"MaximumStepLength": 4}, "2:Metric1", [0.03887, 0.738036, 0.21735]),
        (3, DISPLACEMENT | {"Transform": "AffineTransform"}, "2:Metric1", [0.014947, 3.853108, 0.99618]),
        (3, SHRINKING, "2:Metric", [-1.246732, -1.348125, -1.455155]),
    ],
)
def test_steps_agree_with_itk_elastix(oclreg, dims, keys, name, recorded):
    """Debian's build lacks these components. The values are from the second level of itk-elastix 0.25.4."""
    write_pair(dims, 0)
    write_keys("p.txt", BASE | keys | {"MaximumNumberOfIterations": 3})
    oclreg("elastix", *PAIR, "-p", "p.txt", "-out", "o", "--device", "cpu")
    np.testing.assert_allclose(column("o/IterationInfo.0.R1.txt", name), recorded, rtol=1e-4)


def test_same_bits_for_any_threads_and_format(oclreg, programs):
    write_pair(3, 0)
    keys = (
        STOCHASTIC
        | BENDING
        | {"MaximumNumberOfIterations": 300, "NumberOfResolutions": 1, "ImageSampler": "RandomSparseMask"}
    )
    Path("p.toml").write_text(
        "".join(f"{key} = {str(value).lower() if value is True else repr(value)}\n" for key, value in keys.items())
        + 'OutputTransformParameterFileFormat = "TOML"'
    )
    typed = (
        Path(write_keys("p.txt", keys))
        .read_text()
        .replace(")\n", "\t) // a (remark)\r\n")
        .replace(" 300", " 300.000000")
    )
    Path("p.txt").write_text("\ufeff" + typed, encoding="utf-8")
    oclreg("elastix", *PAIR, *MASKS[:2], "-p", "p.txt", "-out", "a", "-threads", 1, "--device", "cpu")
    Path("elastix").symlink_to(programs / "oclreg")
    subprocess.run(
        ["./elastix", *PAIR, *MASKS[:2], "-p", "p.toml", "-out", "b", "-threads", "3", "--device", "cpu"], check=True
    )
    oclreg("transformix", "-tp", "b/TransformParameters.0.toml", "-in", "m.mha", "-out", "b", "--device", "cpu")
    for result in ("b/result.0.mha", "b/result.mha"):
        np.testing.assert_array_equal(pixels("a/result.0.mha"), pixels(result))


def test_files_on_the_way_and_a_misspelt_key(oclreg):
    write_pair(2, 0)
    keys = {
        f"Write{what}": True
        for what in (
            "TransformParametersEachIteration",
            "ResultImageAfterEachResolution",
            "PyramidImagesAfterEachResolution",
        )
    }
    write_keys("p.txt", STOCHASTIC | keys | {"MaximumNumberOfIterations": [1, 2], "NumberOfHistogramBin": 8})
    assert "nearest is NumberOfHistogramBins" in oclreg("elastix", *PAIR, "-p", "p.txt", "-out", "o").stderr
    assert {"TransformParameters.0.R1.It0000001.txt", "result.0.R0.mha", "MovingImagePyramid0.0.R1.mha"} < {
        path.name for path in Path("o").iterdir()
    }
    assert (
        "would"
        in oclreg("elastix", *PAIR, "-p", "p.txt", "-out", "o", "-t0", "o/TransformParameters.0.txt", status=1).stderr
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('(Interpolator "RayCastInterpolator")', "RayCastInterpolator"),
        ('(UseCyclicTransform "true")', "UseCyclicTransform"),
        ("(FixedImageDimension 3)", "the image is 2D"),
        ("(NumberOfHistogramBins 1.5)", "whole"),
        ("(NumberOfHistogramBins 2)", "histogram bins"),
        ("(Transform 1)", "set twice"),
        ("(SP_a 1", "parenthesis"),
        ("(GridSpacingSchedule 1 2 3)", "needs 2 or 4"),
        ("(ImagePyramidSchedule 2 1e44 1 1)", "31 bits"),
    ],
)
def test_a_later_stage_is_refused_before_any_work(oclreg, line, cause):
    write_pair(2, 0)
    Path("b.txt").write_text(Path(write_keys("a.txt", BASE)).read_text() + line)
    assert cause in oclreg("elastix", *PAIR, "-p", "a.txt", "-p", "b.txt", "-out", "o", status=1).stderr
    assert [path.name for path in Path("o").iterdir()] == ["elastix.log"]


@pytest.mark.parametrize("keys", [BASE, STOCHASTIC])
def test_too_little_overlap_fails(oclreg, keys):
    write_pair(2, 0)
    write_keys("p.txt", keys | {"RequiredRatioOfValidSamples": 0.9})
    assert "too many samples" in oclreg("elastix", *PAIR, *MASKS[2:], "-p", "p.txt", "-out", "o", status=1).stderr
    assert not Path("o/TransformParameters.0.txt").exists()
