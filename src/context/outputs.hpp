// The rules for where a call's output lives.
#pragma once

#include "context/place.hpp"

namespace cv::oclreg::detail {

/// Throws, naming the argument and both contexts, if this thread uses OpenCL and `array` is in another context.
CV_EXPORTS void requireCurrent(InputArray array, const char* argument);

/// `dst.create`, except that an allocated UMat of another context is an error, and a new one knows its owner and never
/// falls back to host memory while OpenCL is in use. Returns whether it allocated.
CV_EXPORTS bool createOutput(OutputArray dst, const std::vector<int>& sizes, int type);

} // namespace cv::oclreg::detail
