#include "registration/landmark_pull.hpp"

#include "registration/landmark_pull.cl.hpp"
#include "transform/homogeneous.hpp"

namespace cv::oclreg::detail {

LandmarkPull::LandmarkPull(const Engine& engine, const RegistrationOptions& options, const Matx44d& pose,
                           const Geometry& nodes, double unit)
    : engine_(engine), count_(static_cast<int>(options.fixedLandmarks.size())) {
    if (count_ == 0)
        return;
    std::vector<float> planes = coordinatePlanes(nodes.worldToIndex(), options.fixedLandmarks, nodes.dims);
    const std::vector<float> targets =
        coordinatePlanes(nodes.worldToIndex() * pose.inv(), options.movingLandmarks, nodes.dims);
    planes.insert(planes.end(), targets.begin(), targets.end());
    points_ = engine.upload(planes);
    const Vec3f units = nodes.spacing / unit;
    unitsPerVoxel_ = engine.upload(std::vector<float>(units.val, units.val + 3));
}

void LandmarkPull::apply(const Field& field) const {
    if (count_ == 0)
        return;
    // A bump this wide and one unit high is too shallow to fold.
    constexpr float reach = 5;
    const int dims = field.grid.dims;
    const Buffer misses = engine_.allocate(static_cast<size_t>(count_) * dims);
    engine_.map({programs::landmark_pull, "findMisses", dims}, gridOfList(count_), points_, field.planes,
                gridOf(field.grid), unitsPerVoxel_, misses);
    engine_.map({programs::landmark_pull, "spreadMisses", dims}, gridOf(field.grid), points_, misses, count_,
                unitsPerVoxel_, reach, field.planes);
}

} // namespace cv::oclreg::detail
