// PNG's row filters: a row is a code, and then the differences of its bytes from what that code predicts.
#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace cv::oclreg::detail {

/// The filtered rows of 8- or 16-bit pixels.
std::string filterRows(const Mat& pixels);

/// Fills `pixels` from a zlib stream of filtered rows. False unless the stream is sound and holds just those.
bool inflateRows(std::string_view stream, Mat& pixels);

} // namespace cv::oclreg::detail
