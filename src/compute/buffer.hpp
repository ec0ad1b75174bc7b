// Memory that a kernel can take, on whichever back end an engine runs.
#pragma once

#include <memory>
#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

/// Copies share the memory. An empty buffer reaches a kernel as a null pointer.
struct Buffer {
    Mat host;
    UMat device;
    std::shared_ptr<void> lease; ///< Held while pooled memory is in use.

    bool empty() const { return host.empty() && device.empty(); }
};

} // namespace cv::oclreg::detail
