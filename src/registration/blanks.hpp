// Parts of an image that were erased, by skull stripping or by padding. A deformation would stretch the rest to cover
// what the other image shows there.
#pragma once

#include "registration/job.hpp"

namespace cv::oclreg::detail {

/// If an image is flat where the other has much of its texture under `pose`, its flat places cease to count.
void leaveOutBlanks(Job& job, const Matx44d& pose);

} // namespace cv::oclreg::detail
