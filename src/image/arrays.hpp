// Between OpenCV's array arguments and images. A filter's array form is:
//
//     const auto context = contextOfArrays(src, dst);       // Empty means the CPU.
//     storeResult(filter(Image(src), context), dst);
#pragma once

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg::detail {

/// The sizes of a grid's matrix: [z,] y, x.
CV_EXPORTS std::vector<int> matrixSizes(const Geometry& geometry);

/// The current context if either array is a UMat and OpenCL is in use on this thread, otherwise an empty one.
/// Throws if `dst` is an allocated UMat of another context, so that no work is done in vain.
CV_EXPORTS ocl::OpenCLExecutionContext contextOfArrays(InputArray src, OutputArray dst);

/// Hands a new image to the caller. An allocated `dst` gets a copy. An empty one takes over the
/// pixels without a copy, a UMat in the current context, so `result` must not share them with an input.
CV_EXPORTS void storeResult(const Image& result, OutputArray dst);

/// Creates `dst` as createOutput does and wraps it, for a filter that writes straight into it. Call flush() on the
/// image afterwards. Its memory may be that of an input.
CV_EXPORTS Image wrapOutput(OutputArray dst, const Geometry& geometry, PixelType type, int channels);

} // namespace cv::oclreg::detail
