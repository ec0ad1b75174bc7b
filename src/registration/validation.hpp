#pragma once

#include "opencv2/oclreg/registration.hpp"

namespace cv::oclreg::detail {

/// Throws, naming the cause, if a registration with these arguments cannot be done.
void validate(const Image& fixed, const Image& moving, const RegistrationOptions& options);

} // namespace cv::oclreg::detail
