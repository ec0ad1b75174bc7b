// What a registration needs of its device's memory, and the finest resolution that a budget allows.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/registration.hpp"

namespace cv::oclreg::detail {

struct FittingPair {
    Image fixed;
    Image moving;
    RegistrationOptions options; ///< With masks to match.
    int halvings = 0;
};

/// Halves the images until their registration fits. If it never does, throws before any work.
FittingPair fitToBudget(const Engine& engine, const Image& fixed, const Image& moving,
                        const RegistrationOptions& options);

} // namespace cv::oclreg::detail
