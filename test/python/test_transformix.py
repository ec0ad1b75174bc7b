"""`oclreg transformix` against transformix, and what the two read of each other's files."""

import re
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from elastix_files import (
    assert_same_images,
    grid_keys,
    needs_elastix,
    oblique,
    pixels,
    run_both,
    run_theirs,
    write_keys,
    write_pair,
)


def link_keys(kind, fixed):
    dims = fixed.GetDimension()
    random = np.random.default_rng(len(kind))
    centre = np.array([31, -38, 203][:dims])
    shift, keys = [1.25, -2, 0.5][:dims], {"CenterOfRotationPoint": centre}
    nodes = sitk.Image([10, 11, 9][:dims], sitk.sitkVectorFloat32)
    nodes.SetSpacing([6, 5, 7][:dims])
    nodes.SetDirection(oblique(dims, -0.1))
    nodes.SetOrigin((centre - 26.3).tolist())
    vectors = random.normal(0, 1, (*nodes.GetSize()[::-1], dims)).astype(np.float32)
    name, _, variant = kind.partition("-")
    if name == "Translation":
        values = shift
    elif name == "Euler":
        values, keys = [0.2, -0.1, 0.15][: 2 * dims - 3] + shift, keys | {"ComputeZYX": variant == "zyx"}
    elif name == "Affine":
        values = [*(np.eye(dims) + random.normal(0, 0.05, (dims, dims))).ravel(), *shift]
    elif name.endswith("BSpline"):
        values = np.moveaxis(vectors, -1, 0).ravel()
        keys = grid_keys(nodes, "Grid") | {"GridIndex": [0] * dims, "BSplineTransformSplineOrder": int(variant)}
    elif name == "DeformationField":
        field = sitk.GetImageFromArray(vectors, isVector=True)
        field.CopyInformation(nodes)
        sitk.WriteImage(field, "field.mha")
        values, keys = [], {"DeformationFieldFileName": "field.mha", "DeformationFieldInterpolationOrder": int(variant)}
    else:
        landmarks = (centre + random.uniform(-15, 15, (12, dims))).ravel()
        values = landmarks + random.normal(0, 1, landmarks.size)
        keys = {"FixedImageLandmarks": landmarks, "SplineKernelType": f"{variant}Spline", "SplinePoissonRatio": 0.2}
        keys |= {"SplineRelaxationFactor": 100 if variant in ("Volume", "ElasticBody") else 0.3}
    keys |= {"TransformParameters": values} if len(values) else {}
    keys |= {"Transform": f"{name}Transform", "NumberOfParameters": len(values), "ResultImagePixelType": "float"}
    return (
        keys
        | grid_keys(fixed)
        | {"FixedImageDimension": dims, "MovingImageDimension": dims, "ResultImageFormat": "mha"}
    )


def write_points(dims, kind="point"):
    points = np.random.default_rng(1).uniform(0, 20, (30, dims)) + ([20, -50, 190][:dims] if kind == "point" else 0)
    np.savetxt("points.txt", points, header=f"{kind}\n30", comments="")


def assert_same_points():
    ours, theirs = (Path(folder, "outputpoints.txt").read_text() for folder in ("ours", "theirs"))
    number = r"-?\d+\.\d{6}"
    assert re.sub(number, "#", ours) == re.sub(number, "#", theirs)
    np.testing.assert_allclose(*(np.array(re.findall(number, text), float) for text in (ours, theirs)), atol=1e-4)


KINDS = ["Translation", "Euler", "Euler-zyx", "Affine", "BSpline-1", "BSpline-2", "BSpline-3", "RecursiveBSpline-3"]
KINDS += ["DeformationField-0", "DeformationField-1"]
KINDS += [f"SplineKernel-{name}" for name in ("ThinPlate", "Volume", "ElasticBody", "ElasticBodyReciprocal")]


@needs_elastix
@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_after_a_chain(oclreg, dims, kind):
    fixed = write_pair(dims)
    write_points(dims, "point" if dims == 3 else "index")
    write_keys("0.txt", link_keys("BSpline-3", fixed))
    write_keys(
        "1.txt",
        link_keys("Euler", fixed) | {"InitialTransformParametersFileName": "0.txt", "HowToCombineTransforms": "Add"},
    )
    write_keys(
        "2.txt", link_keys(kind, fixed) | {"InitialTransformParametersFileName": "1.txt", "Index": [1, -2, 0][:dims]}
    )
    run_both(oclreg, "transformix", "-tp", "2.txt", "-in", "m.mha", "-def", "points.txt")
    assert_same_points()
    assert_same_images("result.mha", ties=1e-3)


@needs_elastix
@pytest.mark.parametrize(
    "keys",
    [
        *({"FinalBSplineInterpolationOrder": order} for order in (0, 1, 2, 4, 5)),
        {"UseDirectionCosines": False, "DefaultPixelValue": -7.5},
        {"ResultImagePixelType": "short", "DefaultPixelValue": -1.7},
    ],
    ids=str,
)
def test_result_keys(oclreg, keys):
    write_keys("t.txt", link_keys("Affine", write_pair(3)) | keys)
    run_both(oclreg, "transformix", "-tp", "t.txt", "-in", "m.mha")
    assert_same_images("result.mha", ties=2e-3)


@needs_elastix
@pytest.mark.parametrize(("dims", "extension"), [(2, "mhd"), (3, "nii.gz")])
def test_field_and_jacobians(oclreg, dims, extension):
    fixed = write_pair(dims)
    write_keys("0.txt", link_keys("Affine", fixed))
    write_keys(
        "1.txt",
        link_keys("BSpline-3", fixed) | {"InitialTransformParametersFileName": "0.txt", "ResultImageFormat": extension},
    )
    run_both(oclreg, "transformix", "-tp", "1.txt", "-def", "all", "-jac", "all", "-jacmat", "all")
    for name in ("deformationField", "spatialJacobian", "fullSpatialJacobian"):
        assert_same_images(f"{name}.{extension}")


@needs_elastix
@pytest.mark.parametrize("kind", ["rigid", "bspline", "deformable"])
def test_transformix_reads_an_exported_result(oclreg, kind):
    write_pair(2)
    oclreg("register", "f.mha", "m.mha", "-o", "result", "--transform", kind, "--device", "cpu")
    last = oclreg("to-elastix", "result", "-o", "exported").stdout.strip()
    run_theirs("transformix", "-tp", last, "-in", "m.mha")
    Path("ours").mkdir()
    for transform in ("result", last):
        oclreg("warp", "m.mha", "-t", transform, "-o", "ours/result.mha", "--interpolation", "bspline")
        assert_same_images("result.mha", ties=1e-3)


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(
    ("name", "method"), [("Linear", sitk.sitkLinear), ("NearestNeighbor", sitk.sitkNearestNeighbor)]
)
def test_similarity_and_plain_interpolators(oclreg, dims, name, method):
    fixed = write_pair(dims)
    keys = link_keys("Euler", fixed)
    truth = sitk.Similarity3DTransform() if dims == 3 else sitk.Similarity2DTransform()
    truth.SetCenter(keys["CenterOfRotationPoint"].tolist())
    truth.SetParameters([0.1, -0.05, 0.07, 1, 2, -1, 1.1] if dims == 3 else [1.1, 0.2, 1, 2])
    keys |= {
        "Transform": "SimilarityTransform",
        "TransformParameters": truth.GetParameters(),
        "NumberOfParameters": 3 * dims - 2,
    }
    write_keys("t.txt", keys | {"ResampleInterpolator": f"Final{name}Interpolator"})
    oclreg("transformix", "-tp", "t.txt", "-in", "m.mha", "-out", "ours")
    Path("theirs").mkdir()
    sitk.WriteImage(sitk.Resample(sitk.ReadImage("m.mha"), fixed, truth, method), "theirs/result.mha")
    assert_same_images("result.mha", ties=1e-3)


@pytest.mark.parametrize("name", ["float32", "uint8", "int16", "float64"])
def test_type_names_of_recent_versions(oclreg, name):
    keys = link_keys("Affine", write_pair(2)) | {"ResultImagePixelType": name}
    oclreg("transformix", "-tp", write_keys("t.txt", keys), "-in", "m.mha", "-out", "o")
    assert pixels("o/result.mha").dtype == name


def test_integers_survive_the_identity_and_saturate(oclreg):
    values = np.random.default_rng(2).integers(-300, 600, (9, 10, 11)).astype(np.int16)
    image = sitk.GetImageFromArray(values)
    sitk.WriteImage(image, "m.mha")
    keys = link_keys("Translation", image) | {"TransformParameters": [0, 0, 0], "ResultImagePixelType": "unsigned char"}
    oclreg("transformix", "-tp", write_keys("t.txt", keys), "-in", "m.mha", "-out", "ours")
    np.testing.assert_array_equal(pixels("ours/result.mha"), values.clip(0, 255))


def test_a_spline_order_does_not_touch_linear_results(oclreg):
    image = sitk.GetImageFromArray(np.tile(np.int16([0, 10]), (4, 8)))
    sitk.WriteImage(image, "m.mha")
    keys = link_keys("Translation", image) | {"TransformParameters": [0.1, 0], "ResultImagePixelType": "short"}
    keys |= {"ResampleInterpolator": "FinalLinearInterpolator", "FinalBSplineInterpolationOrder": 0}
    oclreg("transformix", "-tp", write_keys("t.txt", keys), "-in", "m.mha", "-out", "ours")
    np.testing.assert_array_equal(pixels("ours/result.mha")[:, :-1], np.tile([1, 9], (4, 8))[:, :-1])


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(
    ("extension", "kind"),
    [("dcm", "short"), ("dcm", "unsigned short"), ("dcm", "unsigned char"), ("gipl", "float"), ("gipl.gz", "short")],
)
def test_dicom_and_gipl_results(oclreg, dims, extension, kind):
    keys = link_keys("Affine", write_pair(dims)) | {"ResultImagePixelType": kind, "DefaultPixelValue": -9}
    oclreg("transformix", "-tp", write_keys("t.txt", keys), "-in", "m.mha", "-out", "o")
    write_keys("t.txt", keys | {"ResultImageFormat": extension})
    done = oclreg("transformix", "-tp", "t.txt", "-in", "m.mha", "-out", "o")
    assert ("no direction" in done.stderr) == (extension != "dcm")
    oclreg("convert", f"o/result.{extension}", "again.mha")
    truth = sitk.ReadImage("o/result.mha")
    for path in (f"o/result.{extension}", "again.mha"):
        image = sitk.ReadImage(path)
        image = image[:, :, 0] if image.GetDimension() > dims else image
        assert image.GetPixelID() == truth.GetPixelID()
        np.testing.assert_array_equal(sitk.GetArrayFromImage(image), sitk.GetArrayFromImage(truth))
        for key in ("Spacing", "Origin", "Direction")[: 3 if extension == "dcm" else 2]:
            np.testing.assert_allclose(grid_keys(image)[key], grid_keys(truth)[key], atol=1e-5)
    assert f"ResultImageFormat '{extension}'" in oclreg(
        "transformix", "-tp", "t.txt", "-def", "all", "-out", "o", status=1
    ).stderr.replace('"', "'")


def test_mesh_keeps_its_cells(oclreg):
    head, cells = "# vtk DataFile Version 3.0\nmesh\nASCII\nDATASET POLYDATA\nPOINTS 2 ", "\nLINES 1 3\n2 0 1\n"
    Path("mesh.vtk").write_text(head + "float\n0 0 0 1 2 3" + cells)
    oclreg(
        "transformix",
        "-tp",
        write_keys("t.txt", link_keys("Translation", write_pair(3))),
        "-def",
        "mesh.vtk",
        "-out",
        "o",
    )
    assert Path("o/outputpoints.vtk").read_text().strip() == (head + "double\n1.25 -2 0.5\n2.25 0 3.5" + cells).strip()


@pytest.mark.parametrize(
    ("keys", "points", "cause"),
    [
        ({}, "point\n3\n1 2\n", "ends before"),
        ({"NumberOfParameters": 3}, "0", "TransformParameters has 2 values"),
        ({"InitialTransformParameterFileName": "t.txt"}, "0", "circle"),
        ({"InitialTransformParameterFileName": "gone.txt"}, "0", "gone.txt"),
        ({"Transform": "AffineLogTransform"}, "0", "AffineLogTransform"),
        ({"HowToCombineTransforms": "compose", "InitialTransformParameterFileName": "0.txt"}, "0", "Compose"),
    ],
)
def test_failures_name_their_cause(oclreg, keys, points, cause):
    plain = link_keys("Translation", write_pair(2))
    write_keys("0.txt", plain)
    Path("points.txt").write_text(points)
    done = oclreg("transformix", "-tp", write_keys("t.txt", plain | keys), "-def", "points.txt", "-out", "o", status=1)
    assert cause in done.stderr
    assert [path.name for path in Path("o").iterdir()] == ["transformix.log"]
