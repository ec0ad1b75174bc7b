#pragma once

#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg::detail {

/// The homogeneous matrix of a transform without its displacements: all of it, if it is linear.
Matx44d linearPart(const Transform& transform);

/// The affine transform or homography that undoes a homogeneous matrix. Throws if there is none.
Transform invertLinear(const Matx44d& matrix, int dims);

} // namespace cv::oclreg::detail
