// A linear stage: L-BFGS on sampled points, level by level.
#include "registration/stages.hpp"

#include <utility>

namespace cv::oclreg::detail {
namespace {

constexpr int MOST_ROUNDS = 8;

/// Adds the mean of sqrt(1 + (miss / unit)^2) over the landmarks. It pulls as hard on a far miss as on a near one.
PoseMetric withLandmarks(const PoseMetric& metric, const RegistrationOptions& options, double unit) {
    if (options.fixedLandmarks.empty())
        return metric;
    return [=, &options](const std::vector<Pose>& poses) {
        const double share = 0.1 / static_cast<double>(options.fixedLandmarks.size());
        std::vector<PoseCost> costs = metric(poses);
        for (size_t k = 0; k < poses.size(); ++k)
            for (size_t j = 0; j < options.fixedLandmarks.size(); ++j) {
                const Vec3d& from = options.fixedLandmarks[j];
                const Vec4d point(from[0], from[1], from[2], 1);
                const Vec3d mapped = applyMatrix(poses[k].matrix, from),
                            miss = (mapped - options.movingLandmarks[j]) / unit;
                const double length = std::sqrt(1 + miss.dot(miss));
                const Vec3d slope = miss * (share / (length * unit * (poses[k].matrix * point)[3]));
                costs[k].cost += share * (length - 1);
                costs[k].gradient += Vec4d(slope[0], slope[1], slope[2], -slope.dot(mapped)) * point.t();
            }
        return costs;
    };
}

} // namespace

Matx44d fitLinear(Job& job, TransformKind kind, const Matx44d& start, int coarsest, int finest, StageReport& report) {
    const Metric metric = job.metric();
    const bool last = kind == job.options.transform;
    report.metric = nameOf(metric);
    Matx44d pose = start;
    for (int index = coarsest; index >= finest; --index) {
        if (!job.progress.advance(static_cast<double>(coarsest - index) / (coarsest - finest + 1)))
            break;
        const Level& level = job.levels[index];
        const bool precise = last && index == finest;
        const int patches = job.choose(1024, 2048, 8192) * (precise ? 4 : 1);
        const int count = metric == Metric::LocalCorrelation ? patches : 16 * patches;
        const std::vector<Vec3d> points = job.sketch.draw(count, index);
        const PoseFamily family(kind, job.grid, job.planar, job.sketch.spread(), level.spacing);
        FittedPose fit;
        // A fit holds the overlap, and MIND's descriptors, as they were at its start. So a long move calls for another.
        const double settled = (metric == Metric::Mind ? 0.02 : 0.5) * level.spacing;
        for (int round = 0; round < MOST_ROUNDS; ++round) {
            const PoseMetric cost =
                withLandmarks(makePoseMetric(job.engine, metric, level, points, pose), job.options, level.spacing);
            fit = fitPoses(cost, family, {pose}, {100, precise ? 0.002 : 0.02})[0];
            report.iterations += fit.evaluations;
            if (round == 0)
                report.initialCost = fit.initialCost;
            if (distanceBetween(std::exchange(pose, fit.matrix), fit.matrix, job.sketch.spread()) < settled)
                break;
        }
        ++report.levels;
        report.finalCost = fit.cost;
        report.stopReason = fit.overlap == 0 ? StopReason::NoOverlap
                            : fit.converged  ? StopReason::Converged
                                             : StopReason::IterationLimit;
    }
    return pose;
}

} // namespace cv::oclreg::detail
