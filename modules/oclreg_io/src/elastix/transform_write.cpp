#include "../image/formats.hpp"
#include "../transform/files.hpp"
#include "../transform/itk.hpp"
#include "transform_file.hpp"

#include <utility>

namespace cv::oclreg {

namespace detail {

namespace {

std::vector<double> firstOf(const Vec3d& vector, int dims) {
    return {vector.val, vector.val + dims};
}

void addGrid(ParameterWriter& writer, const std::string& prefix, const Geometry& grid) {
    std::vector<double> columns(static_cast<size_t>(grid.dims) * grid.dims);
    for (int k = 0; k < grid.dims * grid.dims; ++k)
        columns[k] = grid.direction(k % grid.dims, k / grid.dims);
    writer.addNumbers(prefix + "Size", firstOf(grid.size, grid.dims));
    writer.addNumbers(prefix + "Index", firstOf({}, grid.dims));
    writer.addNumbers(prefix + "Spacing", firstOf(grid.spacing, grid.dims));
    writer.addNumbers(prefix + "Origin", firstOf(grid.origin, grid.dims));
    writer.addNumbers(prefix + "Direction", columns);
}

std::vector<double> coordinatesOf(const std::vector<Vec3d>& points, int dims) {
    std::vector<double> all;
    for (const Vec3d& point : points)
        all.insert(all.end(), point.val, point.val + dims);
    return all;
}

/// Each step with whether it adds to those before it. Only the first member of a composition or a sum may be one too.
void flattenChain(const Transform& transform, bool adds, std::vector<std::pair<Transform, bool>>& links) {
    const bool sum = transform.kind() == Transform::Kind::Sum;
    if (!sum && transform.kind() != Transform::Kind::Composition)
        return static_cast<void>(links.emplace_back(transform, adds));
    if (!links.empty())
        fail("a chain of elastix files cannot hold this nesting of sums and compositions: write it as a field");
    for (const Transform& part : transform.parts())
        flattenChain(part, sum && !links.empty(), links);
}

TransformLink linkFor(const Transform& step, const std::string& fieldPath) {
    TransformLink link;
    if (step.kind() == Transform::Kind::Affine) {
        link.name = "AffineTransform";
        link.parameters = affineToItk(step);
    } else if (step.kind() == Transform::Kind::BSpline) {
        link.name = "BSplineTransform";
        link.spline = step;
    } else if (step.kind() == Transform::Kind::Field) {
        link.name = "DeformationFieldTransform";
        link.fieldPath = fieldPath;
        link.fieldOrder = step.order();
    } else {
        fail("only affine transforms, B-splines and fields can be written for transformix, and so no homography");
    }
    return link;
}

} // namespace

std::string formatTransformFile(const TransformLink& link, const Geometry& grid, const ResultRecipe& recipe,
                                bool toml) {
    const bool isSpline = link.spline.kind() == Transform::Kind::BSpline;
    const bool isKernel = link.spline.kind() == Transform::Kind::ThinPlate;
    const std::vector<double> parameters = isSpline   ? vectorsToItk(link.spline.vectors(), true)
                                           : isKernel ? coordinatesOf(link.spline.movingLandmarks(), grid.dims)
                                                      : link.parameters;
    ParameterWriter writer(toml);
    writer.addWord("Transform", link.name);
    writer.addNumber("NumberOfParameters", static_cast<double>(parameters.size()));
    if (!parameters.empty())
        writer.addNumbers("TransformParameters", parameters);
    // Versions from 5.2 on read this spelling too, and older ones no other.
    writer.addWord("InitialTransformParametersFileName",
                   link.initialPath.empty() ? "NoInitialTransform"
                                            : std::filesystem::path(link.initialPath).generic_string());
    writer.addWord("HowToCombineTransforms", link.adds ? "Add" : "Compose");
    writer.addNumber("FixedImageDimension", grid.dims);
    writer.addNumber("MovingImageDimension", grid.dims);
    addGrid(writer, "", grid);
    if (isSpline) {
        addGrid(writer, "Grid", link.spline.vectors().geometry());
        writer.addNumber("BSplineTransformSplineOrder", link.spline.order());
        writer.addFlag("UseCyclicTransform", false);
    } else if (isKernel) {
        writer.addWord("SplineKernelType", link.kernelKeys->word("SplineKernelType", "ThinPlateSpline"));
        writer.addNumber("SplinePoissonRatio", splineKernelIn(*link.kernelKeys, grid.dims).poissonRatio);
        writer.addNumber("SplineRelaxationFactor", link.kernelKeys->get("SplineRelaxationFactor", 0.0));
        writer.addNumbers("FixedImageLandmarks", coordinatesOf(link.spline.fixedLandmarks(), grid.dims));
    } else if (!link.fieldPath.empty()) {
        writer.addWord("DeformationFieldFileName", link.fieldPath);
        writer.addNumber("DeformationFieldInterpolationOrder", link.fieldOrder);
    } else if (link.name != "TranslationTransform") {
        writer.addNumbers("CenterOfRotationPoint", firstOf(link.centre, grid.dims));
    }
    if (link.name == "EulerTransform" && grid.dims == 3)
        writer.addFlag("ComputeZYX", link.zyx);
    recipe.write(writer);
    return writer.text();
}

} // namespace detail

String writeElastixTransform(const String& folder, const Transform& transform, const Geometry& grid) {
    using namespace detail;
    grid.validate();
    if (transform.dims() != 0 && transform.dims() != grid.dims)
        fail(format("the transform is %dD, but the grid is %dD", transform.dims(), grid.dims));
    std::vector<std::pair<Transform, bool>> steps;
    flattenChain(transform.dims() == 0 ? Transform::translation(grid.dims, {}) : transform, false, steps);
    createFolder(folder);
    // Older versions of transformix look for a relative path only from their working directory.
    const std::filesystem::path place = std::filesystem::canonical(folder);
    ResultRecipe recipe;
    recipe.extension = "mha";
    OutputFiles files;
    std::string path;
    for (size_t k = 0; k < steps.size(); ++k) {
        TransformLink link = linkFor(steps[k].first, (place / format("DeformationField.%zu.mha", k)).string());
        if (!link.fieldPath.empty())
            stageImage({files, link.fieldPath, steps[k].first.vectors()});
        link.adds = steps[k].second;
        link.initialPath = std::exchange(path, (place / format("TransformParameters.%zu.txt", k)).string());
        namingFile(path, [&] { files.write(path, {formatTransformFile(link, grid, recipe, false)}); });
    }
    files.commit();
    return path;
}

} // namespace cv::oclreg
