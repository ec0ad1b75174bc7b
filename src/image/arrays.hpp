// Between OpenCV's array arguments and images.
#pragma once

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg::detail {

/// The sizes of a grid's matrix: [z,] y, x.
CV_EXPORTS std::vector<int> matrixSizes(const Geometry& geometry);

/// Of all channels and frames, wherever they are or will be.
size_t byteCount(const Image& image);

/// An image through which a call only reads `array`. Other images that wrap the array are not affected.
Image borrowImage(InputArray array);

/// Hands a new image to the caller. An allocated `dst` gets a copy. An empty one takes over the
/// pixels without a copy, a UMat in the current context, so `result` must not share them with an input.
CV_EXPORTS void storeResult(const Image& result, OutputArray dst);

} // namespace cv::oclreg::detail
