// The stages of a registration. Each improves the estimate that it is given, and fills in its report.
#pragma once

#include "registration/job.hpp"

namespace cv::oclreg::detail {

/// Finds a pose of this kind near the best of all, from any start. Keeps the header's if that is about as good.
Matx44d searchStart(Job& job, TransformKind kind, StageReport& report);

/// Refines a pose on the levels from `coarsest` to `finest`.
Matx44d fitLinear(Job& job, TransformKind kind, const Matx44d& start, int coarsest, int finest, StageReport& report);

/// The deformation of the fixed space that goes before `pose`. It has no folds.
struct Deformation {
    Transform transform;
    Vec2d jacobianRange;
};

Deformation fitField(Job& job, const Matx44d& pose, StageReport& report);
Deformation fitSpline(Job& job, const Matx44d& pose, StageReport& report);

} // namespace cv::oclreg::detail
