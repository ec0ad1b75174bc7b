// How good a displacement field on the fixed grid is.
#pragma once

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg::bench {

/// The mean distance under the field, whose edge is repeated for a landmark outside it.
double landmarkError(const Image& field, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving);

/// The overlap of two label images under the field, averaged over `labels`.
double meanDice(const Image& field, const Image& fixed, const Image& moving, const std::vector<int>& labels);

/// By central differences, one-sided at the edges, so that it does not rest on the library's own Jacobian.
double foldedPercent(const Image& field);

} // namespace cv::oclreg::bench
