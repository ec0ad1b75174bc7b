// The copies of one image's pixels, and which of them are up to date.
#pragma once

#include "opencv2/oclreg/image.hpp"

#include <mutex>

namespace cv::oclreg::detail {

enum class Wrapping {
    Shared,  ///< With any other image of which the array is a fresh copy.
    Borrowed ///< Only to be read, and unseen by other images.
};

/// Thread-safe. State changes only after a transfer has succeeded, so an exception leaves it as it was.
class Pixels : public std::enable_shared_from_this<Pixels> {
public:
    /// Allocates nothing yet.
    Pixels(std::vector<int> sizes, int type);
    /// Writes back to the wrapped arrays that the caller still holds.
    ~Pixels();
    Pixels(const Pixels&) = delete;
    Pixels& operator=(const Pixels&) = delete;

    /// The pixels that the caller's array holds.
    static std::shared_ptr<Pixels> wrap(InputArray array, Wrapping wrapping = Wrapping::Shared);

    Mat onHost(Access access);
    UMat inContext(const ocl::OpenCLExecutionContext& context, Access access);
    /// Brings the wrapped arrays up to date.
    void flush();

    ocl::OpenCLExecutionContext home() const;
    void keepStaleCopies(bool keep);
    TransferCounts transfers() const;
    std::string describeCopies() const;

private:
    struct Copy {
        ocl::OpenCLExecutionContext context; ///< Empty on the host.
        Mat host;
        UMat device;
        std::shared_ptr<void> listing;
        bool fresh = false;
        bool wrapped = false; ///< The caller's array, which is never freed.

        _InputArray array() const { return context.empty() ? _InputArray(host) : _InputArray(device); }
    };

    bool rewrap(InputArray array);
    Copy acquire(const ocl::OpenCLExecutionContext& context, Access access);
    void refresh(Copy& copy);
    void markWritten(const Copy& written);

    const std::vector<int> sizes_;
    const int type_;
    mutable std::mutex mutex_;
    std::vector<Copy> copies_;
    ocl::OpenCLExecutionContext home_;
    bool keepStale_ = false;
    TransferCounts transfers_;
};

} // namespace cv::oclreg::detail
