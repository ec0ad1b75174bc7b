// Strided boxes in host memory or in a buffer, and how to walk several of them together.
#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg::detail {

/// The size of a box along each axis, outermost first.
using Extent = std::vector<size_t>;

/// Where a box is. It borrows the memory.
struct Place {
    UMatData* buffer = nullptr; ///< Null for host memory.
    uchar* host = nullptr;
    size_t offset = 0;         ///< In bytes, from `host` or the start of `buffer`.
    std::vector<size_t> steps; ///< In bytes, for each axis.

    Place() = default;
    /// The pixels of a UMat, or of anything that getMat() gives without a copy.
    explicit Place(InputArray array);

    /// Turns a place in a UMat into host memory if the UMat is not on a device.
    void setData(UMatData* data);
    uchar* start() const { return host + offset; }
};

/// The sizes of an array, outermost first.
CV_EXPORTS std::vector<int> sizesOf(InputArray array);

/// As isContinuous(), which OpenCV denies to any matrix of 2^31 values or more.
bool hasNoGaps(InputArray array);

/// Merges the axes that are contiguous in all places, and drops outer axes of size 1.
void collapse(Extent& extent, std::vector<Place>& places);

/// Calls `visit` for each box that the last `innerAxes` axes span, with the places moved to its start.
void forEachBox(const Extent& extent, std::vector<Place> places, size_t innerAxes,
                const std::function<void(const std::vector<Place>&)>& visit);

/// The value for axis `axis`, counted from the innermost as OpenCL does, or `beyond` if there are fewer axes.
inline size_t fromInnermost(const std::vector<size_t>& values, size_t axis, size_t beyond) {
    return axis < values.size() ? values[values.size() - 1 - axis] : beyond;
}

/// The number of elements in the last `innerAxes` axes.
size_t volume(const Extent& extent, size_t innerAxes);

} // namespace cv::oclreg::detail
