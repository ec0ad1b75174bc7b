// How well a pose aligns the images, against what chance would give.
#pragma once

#include "registration/job.hpp"

namespace cv::oclreg::detail {

struct Match {
    double excess = 0;       ///< Mean squared correlation of patches above chance, from 0 to 1.
    double significance = 0; ///< That excess in standard deviations of chance.
    double overlap = 0;      ///< The share of the fixed image's detail that meets the moving image.
};

/// On one level. Chance is the same pose, shifted by more than a patch.
Match measureMatch(Job& job, const Matx44d& pose, int index);

} // namespace cv::oclreg::detail
