#include "transform/fields.hpp"

#include "transform/flatten.cl.hpp"
#include "transform/homogeneous.hpp"
#include "transform/inverse_guesses.hpp"
#include "transform/invert.cl.hpp"
#include "transform/jacobian.cl.hpp"
#include "transform/kernel_chain.hpp"

#include <cfloat>

namespace cv::oclreg {
namespace detail {
namespace {

Inversion invertOnGrid(const Engine& engine, const Transform& transform, const Geometry& grid) {
    const Image field(grid, PixelType::Float32, grid.dims), residuals(grid, PixelType::Float32);
    requireDims(transform, grid.dims, "grid");
    // The sources lie around the guess for the middle of the grid, which may be far from the grid itself.
    const InverseGuesses guesses(transform);
    const Vec3d offset = guesses.within.map(grid.center()) - grid.center();
    const Matx44d from = shiftBy(offset) * grid.indexToWorld();
    Matx44d toWorld = from;
    for (int axis = 0; axis < 3; ++axis)
        toWorld(axis, 3) = offset[axis];
    // A thousandth of a voxel, unless floats cannot tell that on so large a grid.
    const float tolerance = std::max(1e-3f, 4 * FLT_EPSILON * static_cast<float>(norm(grid.size, NORM_INF)));

    const auto start = [&](const Transform& guess) {
        return toLinearMap(invertAffine(from) * guess.matrix() * grid.indexToWorld());
    };
    const KernelChain chain(engine, ChainPlan(transform, from, grid.worldToIndex(), false));
    chain.run(Schedule::Map, {programs::invert, "invertChain", grid.dims}, gridOf(grid), engine.output(field),
              engine.output(residuals), start(guesses.within), start(guesses.beyond), toLinearMap(toWorld), tolerance);
    const Buffer misses = engine.input(residuals);
    const int count = static_cast<int>(grid.total());
    const double average = engine.sum(misses, count) / count;
    return {Transform::field(field), residuals, std::isnan(average) ? average : engine.greatest(misses, count),
            average};
}

Engine engineFor(const String& device, const Transform& transform, const Geometry& grid, double passes, int channels) {
    const Workload work = workloadOf(transform, static_cast<double>(grid.total()) * passes, 1);
    return Engine::select(device, work.data, work.coreSeconds,
                          static_cast<double>(grid.total() * sizeof(float)) * channels);
}

} // namespace

Image toField(const Engine& engine, const Transform& transform, const Geometry& grid) {
    Image field(grid, PixelType::Float32, grid.dims);
    requireDims(transform, grid.dims, "grid");
    // World axes around the middle of the grid, where floats are densest.
    const Matx44d centred = shiftBy(-grid.center());
    const ChainPlan plan(transform, grid.indexToWorld(), centred, true);
    KernelChain(engine, plan)
        .run(Schedule::Columns, {programs::flatten, "flatten", grid.dims}, gridOf(grid), engine.output(field),
             toLinearMap(centred * grid.indexToWorld()), Variant{"aligned", plan.hasAlignedSpline(grid.dims) ? 1 : 0});
    return field;
}

Image jacobianDeterminant(const Engine& engine, const Transform& transform, const Geometry& grid) {
    Image result(grid, PixelType::Float32);
    requireDims(transform, grid.dims, "grid");
    KernelChain(engine, ChainPlan(transform, grid.indexToWorld(), grid.worldToIndex(), true))
        .run(Schedule::Map, {programs::jacobian, "determinants", grid.dims}, gridOf(grid), engine.output(result));
    return result;
}

} // namespace detail

Image toField(const Transform& transform, const Geometry& grid, const String& device) {
    return detail::toField(detail::engineFor(device, transform, grid, 0.5, grid.dims), transform, grid);
}

Image jacobianDeterminant(const Transform& transform, const Geometry& grid, const String& device) {
    return detail::jacobianDeterminant(detail::engineFor(device, transform, grid, 2, 1), transform, grid);
}

Image jacobianMatrices(const Transform& transform, const Geometry& grid, const String& device) {
    using namespace detail;
    Image result(grid, PixelType::Float32, grid.dims * grid.dims);
    requireDims(transform, grid.dims, "grid");
    const Engine engine = engineFor(device, transform, grid, 3, result.channels());
    KernelChain(engine, ChainPlan(transform, grid.indexToWorld(), shiftBy(-grid.center()), true))
        .run(Schedule::Map, {programs::jacobian, "matrices", grid.dims}, gridOf(grid), engine.output(result),
             toLinearMap(grid.worldToIndex()));
    return result;
}

Inversion invert(const Transform& transform, const Geometry& grid, const String& device) {
    if (transform.isLinear())
        return {transform.inverse(), Image(), 0, 0};
    if (grid.dims == 0)
        CV_Error(Error::StsBadArg, "the inverse of a non-linear transform needs a grid");
    return detail::invertOnGrid(detail::engineFor(device, transform, grid, 10, grid.dims), transform, grid);
}

} // namespace cv::oclreg
