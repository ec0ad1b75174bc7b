#include "registration/fields.hpp"

#include "registration/fields.cl.hpp"
#include "registration/levels.hpp"
#include "transform/homogeneous.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {

namespace {

Field regridded(const Engine& engine, const Field& field, const Geometry& grid, bool gradient) {
    if (field.grid.matches(grid))
        return field;
    Field result{grid, engine.allocate(grid.total() * grid.dims)};
    engine.map({programs::fields, "regrid", grid.dims}, gridOf(grid), field.planes, gridOf(field.grid),
               toLinearMap(field.grid.worldToIndex() * grid.indexToWorld()), static_cast<int>(gradient), result.planes);
    return result;
}

} // namespace

Field zeroField(const Engine& engine, const Geometry& grid) {
    return {grid, engine.zeros(grid.total() * grid.dims)};
}

Field refined(const Engine& engine, const Field& field, const Geometry& grid) {
    if (grid.total() < 100000 || grid.size[1] <= field.grid.size[1] || field.grid.matches(grid))
        return regridded(engine, field, grid, false);
    // Along x first, while there are few rows.
    Geometry widened = field.grid;
    widened.size[0] = grid.size[0];
    widened.spacing[0] = grid.spacing[0];
    widened.origin =
        applyMatrix(field.grid.indexToWorld(), {applyMatrix(field.grid.worldToIndex(), grid.origin)[0], 0, 0});
    const Field rows = regridded(engine, field, widened, false);
    Field result{grid, engine.allocate(grid.total() * grid.dims)};
    engine.map({programs::fields, "regridRows", grid.dims}, gridOf(grid), rows.planes, gridOf(widened),
               toLinearMap(widened.worldToIndex() * grid.indexToWorld()), result.planes);
    return result;
}

Field pooledGradient(const Engine& engine, Field gradient, const Geometry& grid) {
    const auto ratios = grid.spacing.div(gradient.grid.spacing);
    if (norm(ratios, NORM_INF) > 3) {
        const Geometry half = coarsened(gradient.grid, 2 * finestSpacing(gradient.grid), 2);
        if (half.size != gradient.grid.size && half.total() > grid.total())
            return pooledGradient(engine, pooledGradient(engine, gradient, half), grid);
    }
    if (gradient.grid.matches(grid))
        return gradient;
    gradient.planes = blurPlanes(engine, gradient.grid, gradient.planes, grid.dims, antialiasing(gradient.grid, grid));
    return regridded(engine, gradient, grid, true);
}

Image exported(const Engine& engine, const Field& field) {
    const Geometry& grid = field.grid;
    Image vectors(grid, PixelType::Float32, grid.dims);
    engine.map({programs::fields, "exportField", grid.dims}, gridOf(grid), field.planes,
               toLinearMap(withoutShift(grid.indexToWorld())), engine.output(vectors));
    return vectors;
}

Field imported(const Engine& engine, const Image& vectors) {
    const Geometry& grid = vectors.geometry();
    Field field{grid, engine.allocate(grid.total() * grid.dims)};
    engine.map({programs::fields, "importField", grid.dims}, gridOf(grid), engine.input(vectors),
               toLinearMap(withoutShift(grid.worldToIndex())), field.planes);
    return field;
}

} // namespace cv::oclreg::detail
