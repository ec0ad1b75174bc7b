// Fits linear transforms of one kind by L-BFGS, many at a time.
#pragma once

#include "metric/pose_metric.hpp"
#include "opencv2/oclreg/registration.hpp"
#include "registration/sketch.hpp"

namespace cv::oclreg::detail {

/// The small motions of the fixed space that make up a kind of transform. A step s turns T into T exp(sum s_k G_k).
class PoseFamily {
public:
    /// A unit step moves points with this `spread` by `unit`, as a root mean square. A fixed grid with a single slice
    /// moves only within its plane if `planar` is set.
    PoseFamily(TransformKind kind, const Geometry& fixed, bool planar, const Spread& spread, double unit);

    Matx44d stepped(const Matx44d& pose, const std::vector<double>& step) const;
    std::vector<double> project(const Matx44d& pose, const Matx44d& gradient) const;

private:
    Matx44d toWorld_, fromWorld_; ///< Generators act on centred coordinates along the fixed axes, of about unit size.
    std::vector<Matx44d> generators_;
};

struct FitLimits {
    int evaluations = 0;
    double shortestStep = 0; ///< In the family's unit.
};

struct FittedPose {
    Matx44d matrix;
    double initialCost = 0, cost = 0, overlap = 0;
    int evaluations = 0;
    bool converged = false;
};

std::vector<FittedPose> fitPoses(const PoseMetric& metric, const PoseFamily& family, const std::vector<Matx44d>& starts,
                                 const FitLimits& limits);

} // namespace cv::oclreg::detail
