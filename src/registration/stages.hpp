// The stages of a registration. Each improves the estimate that it is given, and fills in its report.
#pragma once

#include "registration/deformation_model.hpp"
#include "registration/job.hpp"

namespace cv::oclreg::detail {

/// Finds a few poses of this kind from any start, the best first. That is the header's if it is about as good.
std::vector<Matx44d> searchStart(Job& job, TransformKind kind, ProgressMeter& progress, StageReport& report);

/// Refines a pose on the levels from `coarsest` to `finest`.
Matx44d fitLinear(Job& job, TransformKind kind, const Matx44d& start, int coarsest, int finest, StageReport& report);

/// Fits the field or B-spline that goes before `pose`.
Deformation fitDeformation(Job& job, const Matx44d& pose, StageReport& report);

} // namespace cv::oclreg::detail
