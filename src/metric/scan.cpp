#include "metric/scan.hpp"

#include "metric/planes.cl.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {

Scan resampleScan(const Engine& engine, const Scan& scan, const Matx44d& pose, const Geometry& grid) {
    const LinearMap map = toLinearMap(scan.geometry.worldToIndex() * pose * grid.indexToWorld());
    const auto resampled = [&](const Buffer& plane) {
        if (plane.empty())
            return plane;
        Buffer result = engine.allocate(grid.total());
        engine.map({programs::planes, "resamplePlane", grid.dims}, gridOf(grid), plane, scan.grid(), map, result);
        return result;
    };
    return {grid, resampled(scan.values), resampled(scan.weights)};
}

} // namespace cv::oclreg::detail
