#include "registration/fields.hpp"

#include "registration/fields.cl.hpp"
#include "registration/sketch.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {

Field zeroField(const Engine& engine, const Geometry& grid) {
    return {grid, engine.zeros(grid.total() * grid.dims)};
}

Field refined(const Engine& engine, const Field& field, const Geometry& grid) {
    if (field.grid.matches(grid))
        return field;
    Field result{grid, engine.allocate(grid.total() * grid.dims)};
    engine.map({programs::fields, "refineField", grid.dims}, gridOf(grid), field.planes, gridOf(field.grid),
               toLinearMap(field.grid.worldToIndex() * grid.indexToWorld()), result.planes);
    return result;
}

Image exported(const Engine& engine, const Field& field) {
    const Geometry& grid = field.grid;
    Image vectors(grid, PixelType::Float32, grid.dims);
    engine.map({programs::fields, "exportField", grid.dims}, gridOf(grid), field.planes,
               toLinearMap(poseBetween({}, grid.indexToWorld().get_minor<3, 3>(0, 0), {})), engine.output(vectors));
    return vectors;
}

} // namespace cv::oclreg::detail
