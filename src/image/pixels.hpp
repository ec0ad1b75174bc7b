// The copies of one image's pixels, and which of them are up to date.
#pragma once

#include "opencv2/oclreg/image.hpp"

#include <mutex>

namespace cv::oclreg::detail {

/// Thread-safe. State changes only after a transfer has succeeded, so an exception leaves it as it was.
class Pixels {
public:
    /// Allocates nothing yet.
    Pixels(std::vector<int> sizes, int type);
    /// Starts from the caller's array, which flush() keeps up to date.
    explicit Pixels(InputArray wrapped);

    Mat onHost(Access access);
    UMat inContext(const ocl::OpenCLExecutionContext& context, Access access);
    void flush();

    ocl::OpenCLExecutionContext home() const;
    void keepStaleCopies(bool keep);
    TransferCounts transfers() const;
    std::string describeCopies() const;

private:
    struct Copy {
        Mat host;                            ///< Empty for a copy on a device.
        UMat device;                         ///< Also keeps a wrapped UMat in host memory alive.
        ocl::OpenCLExecutionContext context; ///< Empty on the host.
        bool fresh = false;
        bool wrapped = false; ///< The caller's array, which is never freed.

        _InputArray array() const { return context.empty() ? _InputArray(host) : _InputArray(device); }
        bool isContinuous() const { return context.empty() ? host.isContinuous() : device.isContinuous(); }
    };

    Copy acquire(const ocl::OpenCLExecutionContext& context, Access access);
    void refresh(Copy& copy);

    const std::vector<int> sizes_;
    const int type_;
    mutable std::mutex mutex_;
    std::vector<Copy> copies_;
    ocl::OpenCLExecutionContext home_;
    bool keepStale_ = false;
    TransferCounts transfers_;
};

} // namespace cv::oclreg::detail
