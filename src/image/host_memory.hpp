// Host memory for images.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg::detail {

/// A continuous, uninitialised matrix aligned to 64 bytes. A large one takes no memory until it is written, and asks
/// for huge pages, which spare most of the page faults and TLB misses.
CV_EXPORTS Mat allocateHost(const std::vector<int>& sizes, int type);

} // namespace cv::oclreg::detail
