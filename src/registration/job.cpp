#include "registration/job.hpp"

namespace cv::oclreg::detail {
namespace {

bool isSingleSlice(const Geometry& geometry) {
    return geometry.size[0] == 1 || geometry.size[1] == 1 || geometry.size[2] == 1;
}

int findCoarseLevel(Levels& levels) {
    // The start search holds both images of this level on the host.
    constexpr size_t mostVoxels = size_t{1} << 21;
    for (int index = 0;; ++index) {
        const Level& level = levels[index];
        const Vec3d fixed = sortedSides(level.fixed.geometry), moving = sortedSides(level.moving.geometry);
        const double side = std::sqrt(std::min(fixed[0] * fixed[1], moving[0] * moving[1])) / level.spacing;
        if (side <= (level.fixed.dims() == 2 ? 60 : 40) &&
            std::max(level.fixed.geometry.total(), level.moving.geometry.total()) <= mostVoxels)
            return index;
    }
}

/// The volume that a sketch's detail spans, up to a factor.
double extentOf(const Sketch& sketch, double unit) {
    return determinant(sketch.spread().covariance * (1 / (unit * unit)) + Matx33d::eye());
}

} // namespace

Job::Job(const Engine& engine, const RegistrationOptions& options, const Scan& fixed, const Scan& moving)
    : engine(engine), options(options), grid(fixed.geometry),
      planar(isSingleSlice(fixed.geometry) && isSingleSlice(moving.geometry)), levels(engine, fixed, moving),
      coarseLevel(findCoarseLevel(levels)), sketch(engine, levels[coarseLevel].fixed),
      movingSketch(engine, levels[coarseLevel].moving),
      movingIsSmaller(extentOf(movingSketch, levels[coarseLevel].spacing) <
                      0.5 * extentOf(sketch, levels[coarseLevel].spacing)),
      progress(options.progress) {}

Level Job::fromSmaller(int index) {
    Level level = levels[index];
    if (movingIsSmaller)
        std::swap(level.fixed, level.moving);
    return level;
}

} // namespace cv::oclreg::detail
