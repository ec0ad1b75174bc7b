// Finds local motion beyond the reach of a gradient, by trying every displacement of every voxel.
#pragma once

#include "metric/scan.hpp"
#include "registration/fields.hpp"

namespace cv::oclreg::detail {

/// Returns `field` after a smooth step of up to `reach` level spacings. It may have folds. Memory grows as the voxels
/// times (2 reach + 1)^dims, so this is for coarse levels.
Field searchDisplacements(const Engine& engine, const Level& level, const Matx44d& pose, const Field& field, int reach);

} // namespace cv::oclreg::detail
