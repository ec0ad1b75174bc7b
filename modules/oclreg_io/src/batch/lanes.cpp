#include "lanes.hpp"

#include "context/selection.hpp"
#include "pipeline/device_name.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

/// What a pair holds while it waits or is saved, for each voxel of its two images: them, the field and the warped one.
constexpr double BYTES_A_VOXEL = 16;
constexpr double SPARE_BYTES_A_LANE = 1 << 30;
/// Reading and writing a pair take a core about five times as long as a fast GPU takes to register it.
constexpr int THREADS_A_GPU = 6;

std::vector<String> withAutoResolved(const std::vector<String>& devices) {
    std::vector<String> names;
    for (const String& device : devices) {
        if (device != "auto" || !haveGpu()) {
            names.push_back(device == "auto" ? "cpu" : device);
            continue;
        }
        for (const DeviceInfo& info : listDevices())
            if (info.isGpu)
                names.push_back(info.id);
    }
    return names;
}

} // namespace

Lanes::Lanes(const std::vector<String>& devices, int jobs) {
    int helpers = 0;
    for (const String& device : withAutoResolved(devices)) {
        const auto context = device == "cpu" ? ocl::OpenCLExecutionContext() : contextFor(device);
        for (int job = 0; job < jobs; ++job)
            lanes_.push_back({deviceNameOf(context), context.empty() ? context : context.cloneWithNewQueue()});
        const bool gpu = !context.empty() && (context.getDevice().type() & ocl::Device::TYPE_GPU) != 0;
        helpers += gpu ? THREADS_A_GPU : 1;
        spareBytes_ += gpu ? std::min(SPARE_BYTES_A_LANE, static_cast<double>(context.getDevice().globalMemSize()) / 8)
                           : SPARE_BYTES_A_LANE;
    }
    threads_ = static_cast<int>(lanes_.size()) + std::min(helpers, std::max(getNumThreads(), 1));
    for (const Lane& lane : lanes_)
        free_.push_back(&lane);
}

std::shared_ptr<void> Lanes::admit() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] {
        const double waiting = static_cast<double>(admitted_ + 1) - static_cast<double>(lanes_.size());
        return waiting <= 0 ||
               (mostVoxels_ > 0 && waiting * static_cast<double>(mostVoxels_) * BYTES_A_VOXEL <= spareBytes_);
    });
    ++admitted_;
    return {this, [this](void*) {
                const std::lock_guard leaving(mutex_);
                --admitted_;
                changed_.notify_all();
            }};
}

void Lanes::noteVoxels(size_t voxels) {
    const std::lock_guard lock(mutex_);
    mostVoxels_ = std::max(mostVoxels_, voxels);
    changed_.notify_all();
}

std::shared_ptr<const Lane> Lanes::acquire() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !free_.empty(); });
    const Lane* lane = free_.front();
    free_.pop_front();
    return {lane, [this](const Lane* done) {
                const std::lock_guard leaving(mutex_);
                free_.push_back(done);
                changed_.notify_all();
            }};
}

} // namespace cv::oclreg::detail
