// Mean squares, correlation and mutual information of fixed and warped values, for points and for whole grids.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/metric.hpp"

namespace cv::oclreg::detail {

struct PairStatistics {
    double cost = 0;
    double weight = 0; ///< Of all pairs together.
    Buffer slopes;     ///< For pairSlope(): the derivative of weight * cost by one warped value of weight 1.
    int binned = 0;
};

PairStatistics measurePairs(const Engine& engine, Metric metric, const Buffer& fixed, const Buffer& warped,
                            const Buffer& weights, int count);

} // namespace cv::oclreg::detail
