#include "registration/verdict.hpp"

namespace cv::oclreg::detail {

namespace {

// The search picks the best of some hundred thousand poses, which lifts unrelated noise to about 5.
constexpr double LEAST_SIGNIFICANCE = 7;
// Unrelated objects pass that test by their outlines alone. But they match only weakly, and about as well in other
// poses.
constexpr double CLEAR_EXCESS = 0.4;
constexpr double LEAST_LEAD = 1.5;

struct Match {
    double excess = 0;       ///< Mean squared correlation of patches above chance, from 0 to 1.
    double significance = 0; ///< That excess in standard deviations of chance.
    double overlap = 0;      ///< The share of the smaller image's detail that meets the other.
};

/// On one level. Chance is the same pose, shifted by more than a patch.
Match measureMatch(Job& job, const Matx44d& fromFixed, int index) {
    constexpr int patches = 2048, patchSide = 5, shiftSpacings = 6;
    const Level level = job.fromSmaller(index);
    const Matx44d pose = job.turnedRound(fromFixed);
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
            const Matx44d shifted = pose * shiftBy(Vec3d(grid.direction.col(axis).val) * distance);
            poses.push_back({shifted, shifted});
        }
    }
    // A seed that no fit has used.
    const std::vector<PoseCost> costs =
        makePoseMetric(job.engine, Metric::LocalCorrelation, level, job.smaller().draw(patches, 100), pose)(poses);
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

/// Whether no distant pose matches nearly as well.
bool leads(Job& job, const Matx44d& pose, const std::vector<Matx44d>& rivals) {
    const int index = std::max(job.coarseLevel - 1, 0);
    const double own = measureMatch(job, pose, index).significance, far = 4 * job.levels[job.coarseLevel].spacing;
    return std::none_of(rivals.begin(), rivals.end(), [&](const Matx44d& rival) {
        const bool distant =
            distanceBetween(job.turnedRound(pose), job.turnedRound(rival), job.smaller().spread()) > far;
        return distant && LEAST_LEAD * measureMatch(job, rival, index).significance > own;
    });
}

} // namespace

void judge(Job& job, const Matx44d& pose, const std::function<std::vector<Matx44d>()>& rivals,
           RegistrationResult& result) {
    // Fine levels hold more patches, but deformation and noise spoil them.
    const Match finest = measureMatch(job, pose, 0);
    job.match = finest.excess;
    Match best = finest;
    double excess = finest.excess;
    for (int index = 1;
         index <= job.coarseLevel && (best.significance < 3 * LEAST_SIGNIFICANCE || excess < CLEAR_EXCESS); ++index) {
        const Match match = measureMatch(job, pose, index);
        excess = std::max(excess, match.excess);
        if (match.significance > best.significance)
            best = match;
    }
    // A tiny image or mask has too few patches to be significant, but noise never agrees this well.
    const bool nearlyEqual = finest.excess > 0.75 && finest.significance > 2;

    result.verdict = Verdict::Failure;
    if (best.overlap == 0) {
        result.reason = "The images do not overlap under the transform that was found.";
    } else if (best.significance < LEAST_SIGNIFICANCE && !nearlyEqual) {
        result.reason = format("The images match no better than unrelated ones (%.1f standard deviations above chance, "
                               "where %g are needed).",
                               best.significance, LEAST_SIGNIFICANCE);
    } else if (excess < CLEAR_EXCESS && !leads(job, pose, rivals())) {
        result.reason = "The images match weakly, and no better than in a quite different pose: they may be unrelated, "
                        "or the start wrong.";
    } else {
        result.verdict = Verdict::Success;
        result.reason = format("The images match %.0f standard deviations above chance.", best.significance);
    }
}

} // namespace cv::oclreg::detail
