// Copies boxes of bytes between any two of host memory and buffers, in any contexts.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg::detail {

/// The size of a box along each axis, outermost first. The last is in bytes.
using Extent = std::vector<size_t>;

/// Where a box is. It borrows the memory.
struct Place {
    UMatData* data = nullptr; ///< Null for plain host memory.
    uchar* host = nullptr;
    size_t offset = 0;
    std::vector<size_t> steps; ///< In bytes, for each axis but the last.

    Place(const void* start, int dims, const size_t* step);
    /// `index` is that of the first element, with the last one in bytes, as OpenCV gives it to allocators.
    Place(UMatData* buffer, int dims, const size_t* index, const size_t* step);
    /// A Mat or a UMat.
    explicit Place(InputArray array);
};

/// Host memory can be reused on return. A copy within one context is only enqueued.
void transfer(Place src, Place dst, Extent extent);

/// The same for two allocated matrices of one size and element size, each a Mat or a UMat.
CV_EXPORTS void transfer(InputArray src, InputArray dst);

} // namespace cv::oclreg::detail
