// Which intensities of an image become 0 and 1.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg::detail {

/// The part of `whole` that holds the image's contrast. `pairs` are samples of two neighbouring voxels.
CV_EXPORTS Vec2d contrastRange(const std::vector<Vec2f>& pairs, const Vec2d& whole);

} // namespace cv::oclreg::detail
