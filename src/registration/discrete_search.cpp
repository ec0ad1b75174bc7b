#include "registration/discrete_search.hpp"

#include "metric/field_metric.hpp"
#include "registration/discrete_search.cl.hpp"

namespace cv::oclreg::detail {

// Coupled convex optimisation (Heinrich et al., WBIR 2014): each voxel takes its best displacement, the result is
// blurred, and the next choice is tied more tightly to that.
Field searchDisplacements(const Engine& engine, const Level& level, const Matx44d& pose, const Field& field,
                          int reach) {
    const Geometry& grid = field.grid;
    const Vec3d voxels = level.voxelsPerSpacing();
    Grid reaches{};
    int displacements = 1;
    for (int axis = 0; axis < grid.dims; ++axis) {
        reaches.size[axis] = std::min(cvRound(reach * voxels[axis]), grid.size[axis] / 3);
        displacements *= 2 * reaches.size[axis] + 1;
    }
    const Scan warped = warpByField(engine, level, pose, field.planes);
    Buffer costs = engine.allocate(grid.total() * displacements);
    const Taps window = boxTaps(5 * voxels, 2);
    engine.separable({programs::discrete_search, "costVolume", grid.dims}, gridOf(grid, displacements),
                     describe(engine, level, level.fixed.values), describe(engine, level, warped.values),
                     warped.weights, reaches, window, costs);

    costs = blurPlanes(engine, grid, costs, displacements, window);

    const RepeatedBlur blur(2 * voxels);
    Buffer smooth = zeroField(engine, grid).planes;
    for (const float coupling : {3e-5F, 1e-4F, 3e-4F, 1e-3F, 3e-3F, 1e-2F}) {
        const Buffer chosen = engine.allocate(grid.total() * grid.dims);
        engine.map({programs::discrete_search, "chooseDisplacements", grid.dims}, gridOf(grid), costs, reaches, smooth,
                   coupling, chosen);
        smooth = blur.apply(engine, grid, chosen, grid.dims);
    }
    Field result{grid, engine.allocate(grid.total() * grid.dims)};
    engine.map({programs::discrete_search, "composeFields", grid.dims}, gridOf(grid), smooth, field.planes,
               result.planes);
    return result;
}

} // namespace cv::oclreg::detail
