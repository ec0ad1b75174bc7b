// Shares out the devices and the memory of a batch among its threads.
#pragma once

#include "opencv2/oclreg/devices.hpp"

#include <condition_variable>
#include <deque>

namespace cv::oclreg::detail {

/// Where one registration runs at a time. The lanes of a device share its context, and have a queue each.
struct Lane {
    String device;
    ocl::OpenCLExecutionContext context; ///< Empty on the CPU.
};

class Lanes {
public:
    /// Throws if a device is absent.
    Lanes(const std::vector<String>& devices, int jobs);

    /// Enough threads to keep the lanes busy while other pairs are read and written.
    int threads() const { return threads_; }

    /// Waits until there is memory for one more pair, which counts until the result is dropped.
    std::shared_ptr<void> admit();
    /// Tells how large a pair turned out to be.
    void noteVoxels(size_t voxels);
    /// Waits for a free lane, which is the caller's until the result is dropped.
    std::shared_ptr<const Lane> acquire();

private:
    std::vector<Lane> lanes_;
    int threads_ = 0;
    double spareBytes_ = 0; ///< For the pairs that are not being registered.

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<const Lane*> free_;
    size_t admitted_ = 0, mostVoxels_ = 0;
};

} // namespace cv::oclreg::detail
