#pragma once

#include "compute/program.hpp"

#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

#include "transform/linear_map.h"

inline LinearMap toLinearMap(const Matx44d& matrix) {
    LinearMap map;
    for (int k = 0; k < 16; ++k)
        map.m[k / 4][k % 4] = static_cast<float>(matrix.val[k]);
    return map;
}

} // namespace cv::oclreg::detail
