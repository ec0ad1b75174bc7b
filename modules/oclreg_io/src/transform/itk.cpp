#include "itk.hpp"

#include "../file/input.hpp"
#include "../file/text.hpp"

#include <algorithm>
#include <opencv2/core/utils/logger.hpp>

namespace cv::oclreg::detail {

namespace {

constexpr int defaultOrder = 3;

/// A type is `Name_precision_dims_dims`, and then a B-spline's order unless that is 3.
struct ItkType {
    explicit ItkType(const std::string& type) : name(type.substr(0, type.find('_'))) {
        std::string rest = type.substr(std::min(type.find('_', name.size() + 1), type.size()));
        std::replace(rest.begin(), rest.end(), '_', ' ');
        const std::vector<double> numbers = toNumbers(rest, "the name " + excerpt(type));
        if (numbers.size() < 2 || numbers[0] != numbers[1] || (numbers[0] != 2 && numbers[0] != 3))
            fail("the transform " + excerpt(type) + " is not a 2D or 3D one");
        dims = static_cast<int>(numbers[0]);
        order = numbers.size() > 2 ? saturate_cast<int>(numbers[2]) : defaultOrder;
    }

    std::string name;
    int dims = 0, order = 0;
};

std::string typeName(const std::string& name, int dims) {
    return name + format("_double_%d_%d", dims, dims);
}

/// Fixed parameters are the size, origin, spacing and direction. Old files lack the last.
Geometry gridFromItk(const ItkEntry& entry, int dims) {
    const std::vector<double>& fixed = entry.fixedParameters;
    const size_t n = dims;
    const bool oriented = fixed.size() != 3 * n;
    if (oriented)
        requireCount(fixed, (3 + n) * n, "FixedParameters of " + entry.type);
    Geometry grid;
    grid.dims = dims;
    for (int axis = 0; axis < dims; ++axis) {
        grid.size[axis] = saturate_cast<int>(fixed[axis]);
        grid.origin[axis] = fixed[n + axis];
        grid.spacing[axis] = fixed[2 * n + axis];
        for (int column = 0; oriented && column < dims; ++column)
            grid.direction(axis, column) = fixed[(3 + axis) * n + column];
    }
    grid.validate();
    return grid;
}

std::vector<double> gridToItk(const Geometry& grid) {
    std::vector<double> fixed;
    for (const Vec3d& values : {Vec3d(grid.size), grid.origin, grid.spacing})
        fixed.insert(fixed.end(), values.val, values.val + grid.dims);
    for (int row = 0; row < grid.dims; ++row)
        for (int column = 0; column < grid.dims; ++column)
            fixed.push_back(grid.direction(row, column));
    return fixed;
}

Image vectorsIn(const ItkEntry& entry, int dims, bool planar) {
    return vectorsFromItk(gridFromItk(entry, dims), entry.parameters, planar, "Parameters of " + entry.type);
}

Transform stepFromItk(const ItkEntry& entry) {
    const ItkType type(entry.type);
    if (type.name == "BSplineTransform" || type.name == "BSplineDeformableTransform")
        return Transform::bspline(vectorsIn(entry, type.dims, true), type.order);
    if (type.name == "DisplacementFieldTransform")
        return Transform::field(vectorsIn(entry, type.dims, false));
    return linearFromItk(type.name, type.dims, entry);
}

ItkEntry stepToItk(const Transform& step) {
    const int dims = step.dims();
    if (step.kind() == Transform::Kind::Affine)
        return {typeName("AffineTransform", dims), affineToItk(step), std::vector<double>(dims, 0)};
    const bool spline = step.kind() == Transform::Kind::BSpline;
    const std::string order = spline && step.order() != defaultOrder ? format("_%d", step.order()) : "";
    return {typeName(spline ? "BSplineTransform" : "DisplacementFieldTransform", dims) + order,
            vectorsToItk(step.vectors(), spline), gridToItk(step.vectors().geometry())};
}

} // namespace

Image vectorsFromItk(const Geometry& grid, const std::vector<double>& parameters, bool planar,
                     const std::string& what) {
    requireCount(parameters, grid.total() * grid.dims, what);
    const Mat values = Mat(parameters).reshape(1, planar ? grid.dims : static_cast<int>(grid.total()));
    Image vectors(grid, PixelType::Float64, grid.dims);
    (planar ? Mat(values.t()) : values)
        .copyTo(Mat(static_cast<int>(grid.total()), grid.dims, CV_64F, vectors.mat(Access::Overwrite).data));
    return vectors;
}

std::vector<double> vectorsToItk(const Image& vectors, bool planar) {
    Mat values;
    vectors.mat()
        .reshape(1, {static_cast<int>(vectors.geometry().total()), vectors.channels()})
        .convertTo(values, CV_64F);
    if (planar)
        values = values.t();
    return {values.begin<double>(), values.end<double>()};
}

std::vector<double> affineToItk(const Transform& affine) {
    const int dims = affine.dims();
    const Matx44d matrix = affine.matrix();
    std::vector<double> parameters;
    for (int row = 0; row < dims; ++row)
        for (int column = 0; column < dims; ++column)
            parameters.push_back(matrix(row, column));
    for (int row = 0; row < dims; ++row)
        parameters.push_back(matrix(row, 3));
    return parameters;
}

Transform fromItk(const std::vector<ItkEntry>& entries) {
    if (entries.empty())
        fail("it lists no transform");
    if (ItkType(entries[0].type).name != "CompositeTransform") {
        if (entries.size() > 1)
            CV_LOG_WARNING(nullptr, "oclreg: a file lists " << entries.size()
                                                            << " transforms but no CompositeTransform. "
                                                               "As in SimpleITK and ANTs, only the first is used");
        return stepFromItk(entries[0]);
    }
    std::vector<Transform> steps; // The last one listed acts first.
    std::transform(entries.rbegin(), entries.rend() - 1, std::back_inserter(steps), stepFromItk);
    return Transform::compose(steps);
}

bool hasItkForm(const Transform& step) {
    using Kind = Transform::Kind;
    return step.kind() == Kind::Affine || step.kind() == Kind::BSpline ||
           (step.kind() == Kind::Field && step.order() == 1);
}

std::vector<ItkEntry> toItk(const std::vector<Transform>& steps) {
    std::vector<ItkEntry> entries;
    if (steps.size() > 1)
        entries.push_back({typeName("CompositeTransform", steps[0].dims()), {}, {}});
    std::transform(steps.rbegin(), steps.rend(), std::back_inserter(entries), stepToItk);
    return entries;
}

} // namespace cv::oclreg::detail
