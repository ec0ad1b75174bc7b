#include "metric/mind.hpp"

#include "metric/mind.cl.hpp"
#include "metric/tune.hpp"

namespace cv::oclreg::detail {

MindPair describePair(const Engine& engine, const Level& level, const Matx44d& pose) {
    const double dilation = tune("MDIL", 2), patchWidth = 3;
    const float noise = tune("MNOISE", 1e-5);
    const Geometry& geometry = level.fixed.geometry;
    const Vec3d voxels = level.voxelsPerSpacing();
    Grid reach{};
    for (int axis = 0; axis < geometry.dims; ++axis)
        reach.size[axis] = std::max(cvRound(dilation * voxels[axis]), (int)tune("MMIN", 0));

    const auto describe = [&](const Buffer& plane) {
        Buffer descriptors = engine.allocate(geometry.total() * geometry.dims);
        engine.separable({programs::mind, "describe", geometry.dims}, gridOf(geometry), plane, reach,
                         boxTaps(patchWidth * voxels, 1), noise, descriptors);
        return descriptors;
    };
    const Scan posed = resampleScan(engine, {level.moving.geometry, level.moving.values, {}}, pose, geometry);
    return {describe(level.fixed.values), describe(posed.values)};
}

} // namespace cv::oclreg::detail
