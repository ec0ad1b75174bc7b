// The rules for where a call's output lives.
#pragma once

#include "context/place.hpp"

namespace cv::oclreg::detail {

/// Such as "3 x 4".
std::string describeSizes(const std::vector<int>& sizes);

/// Throws, naming the argument and both contexts, if this thread uses OpenCL and `array` is in another context.
CV_EXPORTS void requireCurrent(InputArray array, const char* argument);

/// `dst.create`, except that an allocated UMat of another context is an error, and a new one knows its owner and never
/// falls back to host memory while OpenCL is in use. Returns whether it allocated.
CV_EXPORTS bool createOutput(OutputArray dst, const std::vector<int>& sizes, int type);

} // namespace cv::oclreg::detail
