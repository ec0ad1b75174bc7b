// MIND-SSC descriptors of both images of a level.
#pragma once

#include "metric/scan.hpp"

namespace cv::oclreg::detail {

/// Both lie on the fixed grid. Descriptors turn with an image, so the moving one is posed before it is described.
struct MindPair {
    Buffer fixed;
    Buffer moving;
};

/// A plane on the fixed grid of `level`.
Buffer describe(const Engine& engine, const Level& level, const Buffer& plane);

MindPair describePair(const Engine& engine, const Level& level, const Matx44d& pose);

} // namespace cv::oclreg::detail
