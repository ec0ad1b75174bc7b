// Whether a pose can be trusted.
#pragma once

#include "registration/job.hpp"

namespace cv::oclreg::detail {

/// Sets the result's verdict and reason, and Job::match. `rivals` is asked, only in doubt, for the best poses of a
/// search.
void judge(Job& job, const Matx44d& pose, const std::function<std::vector<Matx44d>()>& rivals,
           RegistrationResult& result);

} // namespace cv::oclreg::detail
