// How a term of a cost hands its results to a step rule, on the device.
#pragma once

#include "compute/buffer.hpp"

namespace cv::oclreg::detail {

struct TermOutlet {
    Buffer gradients; ///< A plane of parameters for each term.
    Buffer journal;
    int term;
    int outcome; ///< Where in the journal its cost and its count of points go.
    int squares; ///< Where the parts of its gradient's squared length go.
};

} // namespace cv::oclreg::detail
