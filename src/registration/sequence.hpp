#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/registration.hpp"

namespace cv::oclreg::detail {

/// Runs the stages that `options` calls for, on valid arguments with no initial transform or one that is a matrix of
/// the kind's own family. Fills in the result's transform, stages, verdict and Jacobian range.
void runStages(const Engine& engine, const Image& fixed, const Image& moving, const RegistrationOptions& options,
               RegistrationResult& result);

/// A homography if that is the `kind`, and otherwise an affine transform.
Transform transformOfPose(int dims, const Matx44d& pose, TransformKind kind);

} // namespace cv::oclreg::detail
