#include "registration/match.hpp"

namespace cv::oclreg::detail {

Match measureMatch(Job& job, const Matx44d& pose, int index) {
    constexpr int patches = 2048, patchSide = 5, shiftSpacings = 6;
    const Level& level = job.levels[index];
    const Geometry& grid = level.fixed.geometry;
    const double shift = shiftSpacings * level.spacing, longest = sortedSides(grid)[0];
    std::vector<Pose> poses = {{pose, pose}};
    double distinctPatches = 1;
    for (int axis = 0; axis < grid.dims; ++axis) {
        const double side = grid.size[axis] * grid.spacing[axis];
        distinctPatches *= std::max(side / std::max(patchSide * level.spacing, grid.spacing[axis]), 1.0);
        if (side < std::min(2 * shift, longest))
            continue;
        for (const double distance : {-std::min(shift, side / 2), std::min(shift, side / 2)}) {
            const Matx44d shifted =
                pose * poseBetween({}, Matx33d::eye(), Vec3d(grid.direction.col(axis).val) * distance);
            poses.push_back({shifted, shifted});
        }
    }
    // A seed that no fit has used.
    const std::vector<PoseCost> costs =
        makePoseMetric(job.engine, Metric::LocalCorrelation, level, job.sketch.draw(patches, 100), pose)(poses);
    double chance = 0, overlaps = 0;
    for (size_t k = 1; k < costs.size(); ++k) {
        chance -= costs[k].cost * costs[k].overlap;
        overlaps += costs[k].overlap;
    }
    chance = std::clamp(chance / std::max(overlaps, 1e-9), 0.02, 0.98);
    const double gain = -costs[0].cost - chance;
    // r^2 of unrelated patches has a beta distribution with a first parameter of 1/2, hence this variance.
    const double variance = 2 * chance * chance * (1 - chance) / (1 + 2 * chance);
    const double independent = std::min<double>(distinctPatches, patches) * costs[0].overlap;
    return {gain / (1 - chance), gain * std::sqrt(independent / variance), costs[0].overlap};
}

} // namespace cv::oclreg::detail
