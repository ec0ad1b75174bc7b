#include "metric/mind.hpp"

#include "metric/mind.cl.hpp"

namespace cv::oclreg::detail {

Buffer describe(const Engine& engine, const Level& level, const Buffer& plane) {
    const double dilation = level.fixed.dims() == 2 ? 2 : 1, patchWidth = 3;
    // Differences of under 3% of the range describe nothing.
    constexpr float noise = 1e-3F;
    const Geometry& geometry = level.fixed.geometry;
    const Vec3d voxels = level.voxelsPerSpacing();
    Grid reach{};
    for (int axis = 0; axis < geometry.dims; ++axis)
        reach.size[axis] = cvRound(dilation * voxels[axis]);

    Buffer descriptors = engine.allocate(geometry.total() * geometry.dims);
    engine.separable({programs::mind, "describe", geometry.dims}, gridOf(geometry), plane, reach,
                     boxTaps(patchWidth * voxels, 1), noise, descriptors);
    return descriptors;
}

MindPair describePair(const Engine& engine, const Level& level, const Matx44d& pose) {
    const Scan posed =
        resampleScan(engine, {level.moving.geometry, level.moving.values, {}}, pose, level.fixed.geometry);
    return {describe(engine, level, level.fixed.values), describe(engine, level, posed.values)};
}

} // namespace cv::oclreg::detail
