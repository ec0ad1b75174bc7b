// Masked copies, fills and conversions of matrices in one context. Each runs on the queue of `dst`'s owner.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

/// The OpenCL C name of a depth.
const char* openclTypeOf(int depth);

void copyMaskedOnDevice(const UMat& src, const UMat& dst, const UMat& mask);

/// `mask` may be empty. Channel c gets value[c % 4].
void fillOnDevice(const UMat& dst, const Scalar& value, const UMat& mask);

void convertOnDevice(const UMat& src, const UMat& dst, double alpha, double beta);

} // namespace cv::oclreg::detail
