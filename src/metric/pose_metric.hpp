// Similarity at sampled points, as a function of a linear transform.
#pragma once

#include "metric/scan.hpp"
#include "opencv2/oclreg/metric.hpp"

#include <functional>

namespace cv::oclreg::detail {

/// A homogeneous matrix from fixed to moving world coordinates, and the one that decides which samples count.
struct Pose {
    Matx44d matrix;
    Matx44d anchor;
};

struct PoseCost {
    double cost = 0;
    double overlap = 0; ///< The share of the samples that counted.
    Matx44d gradient;   ///< By the entries of the matrix.
};

using PoseMetric = std::function<std::vector<PoseCost>(const std::vector<Pose>&)>;

/// `points` are in the fixed image, in world coordinates. MIND is valid only near the pose `near`.
CV_EXPORTS PoseMetric makePoseMetric(const Engine& engine, Metric metric, const Level& level,
                                     const std::vector<Vec3d>& points, const Matx44d& near);

/// Local correlation with any moving scan on the grid of the level's. The fixed image is sampled only once.
std::function<PoseMetric(const Scan&)> preparePoseMetric(const Engine& engine, const Level& level,
                                                         const std::vector<Vec3d>& points);

} // namespace cv::oclreg::detail
