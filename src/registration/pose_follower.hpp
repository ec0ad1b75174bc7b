// Refines the poses of many frames on one grid against one reference, with all that depends on it made once.
#pragma once

#include "optimizer/lbfgs.hpp"
#include "registration/job.hpp"

namespace cv::oclreg::detail {

struct FollowedPose {
    Matx44d matrix;
    std::vector<double> matches; ///< The mean squared correlation on each level, coarsest first.
};

class PoseFollower {
public:
    /// `frame` is any frame.
    PoseFollower(const Engine& engine, TransformKind kind, const Scan& reference, const Scan& frame);

    const Geometry& frameGrid() const { return frameGrid_; }
    /// How far apart two poses are, in world units.
    double distance(const Matx44d& a, const Matx44d& b) const { return distanceBetween(a, b, spread_); }
    /// The spacing of the finest level.
    double unit() const { return rungs_.back().spacing; }

    /// The metric of a frame on each level.
    std::vector<PoseMetric> metricsOf(const Scan& frame) const;
    FollowedPose follow(const std::vector<PoseMetric>& metrics, const Matx44d& start);
    /// Drops the curvature that earlier fits have learnt, which a wrong pose may have spoilt.
    void forget();

private:
    struct Rung {
        int index;
        double spacing;
        PoseFamily family;
        std::function<PoseMetric(const Scan&)> metricOf;
        Lbfgs search;
    };

    Scan smoothed(const Scan& scan, int index, double spacing) const;

    Engine engine_;
    Geometry referenceGrid_, frameGrid_;
    Spread spread_;
    std::vector<Rung> rungs_;
};

} // namespace cv::oclreg::detail
