#include "registration/pose_follower.hpp"

namespace cv::oclreg::detail {
namespace {

constexpr int MOST_EVALUATIONS = 30;
/// Samples that are drawn from a finer sketch than a registration's lie right on the detail, which halves the error.
constexpr size_t MOST_SKETCH_VOXELS = 1 << 17;

Lbfgs freshSearch() {
    return Lbfgs({0.3, 1.5, 1e-3});
}

/// Frames differ little, so the curvature of the last fit makes the first step of this one nearly Newton's. A step
/// below `tolerance` is taken unchecked, and ends the fit. Returns the cost.
double descend(const PoseMetric& metric, const PoseFamily& family, Lbfgs& search, Matx44d& pose, PoseCost cost,
               double tolerance) {
    const Matx44d anchor = pose;
    Matx44d trial = pose;
    search.restart();
    for (int evaluation = 1;; ++evaluation) {
        const bool better = search.report(cost.cost, family.project(trial, cost.gradient));
        if (better)
            pose = trial;
        const double length = norm(search.step());
        if (!std::isfinite(length) || evaluation == MOST_EVALUATIONS || (length < tolerance && !better))
            break;
        trial = family.stepped(pose, search.step());
        if (length < tolerance) {
            pose = trial;
            break;
        }
        cost = metric({{trial, anchor}})[0];
    }
    return search.cost();
}

} // namespace

PoseFollower::PoseFollower(const Engine& engine, TransformKind kind, const Scan& reference, const Scan& frame)
    : engine_(engine), referenceGrid_(reference.geometry), frameGrid_(frame.geometry) {
    Job job(engine, {}, reference, frame);
    spread_ = job.sketch.spread();
    int detailed = 0;
    while (job.levels[detailed].fixed.geometry.total() > MOST_SKETCH_VOXELS && detailed < job.coarseLevel)
        ++detailed;
    const Sketch fine(engine, job.levels[detailed].fixed);
    // A fit ends well within the reach of a level four times as fine.
    for (int index = job.coarseLevel;; index = std::max(index - 2, 0)) {
        Level level = job.levels[index];
        level.fixed = smoothed(level.fixed, index, level.spacing);
        const int patches = index == 0 ? 2048 : index == job.coarseLevel ? 256 : 512;
        rungs_.push_back(
            {index, level.spacing, PoseFamily(kind, job.grid, job.planar, spread_, level.spacing),
             preparePoseMetric(engine, level, (index == job.coarseLevel ? job.sketch : fine).draw(patches, index)),
             freshSearch()});
        if (index == 0)
            break;
    }
}

/// A slight blur of the finest level lets each sample stand for its neighbours, and keeps noise from pulling the fit
/// towards whole voxels.
Scan PoseFollower::smoothed(const Scan& scan, int index, double spacing) const {
    if (index > 0)
        return scan;
    const Taps taps = gaussianTaps(voxelsPer(scan.geometry, spacing), 2);
    return {scan.geometry, blurPlanes(engine_, scan.geometry, scan.values, 1, taps), scan.weights};
}

std::vector<PoseMetric> PoseFollower::metricsOf(const Scan& frame) const {
    Levels levels(engine_, {referenceGrid_, {}, {}}, frame);
    std::vector<PoseMetric> metrics;
    metrics.reserve(rungs_.size());
    for (const Rung& rung : rungs_)
        metrics.push_back(rung.metricOf(smoothed(levels[rung.index].moving, rung.index, rung.spacing)));
    return metrics;
}

FollowedPose PoseFollower::follow(const std::vector<PoseMetric>& metrics, const Matx44d& start) {
    FollowedPose found{start, {}};
    for (size_t k = 0; k < rungs_.size(); ++k) {
        Rung& rung = rungs_[k];
        // A coarse level with little in it may have led away from a good start.
        std::vector<Pose> starts = {{found.matrix, found.matrix}};
        if (distance(found.matrix, start) > 0.5 * rung.spacing)
            starts.push_back({start, start});
        const std::vector<PoseCost> costs = metrics[k](starts);
        const size_t best = costs.back().cost < costs.front().cost ? 1 : 0;
        found.matrix = starts[best].matrix;
        const double tolerance = rung.index == 0 ? 0.01 : 0.1;
        found.matches.push_back(-descend(metrics[k], rung.family, rung.search, found.matrix, costs[best], tolerance));
    }
    return found;
}

void PoseFollower::forget() {
    for (Rung& rung : rungs_)
        rung.search = freshSearch();
}

} // namespace cv::oclreg::detail
