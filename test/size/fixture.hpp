#pragma once

#include "test_precomp.hpp"

namespace opencv_test {

/// The most device memory that `job` takes, beyond what was in use. Nothing on the CPU path.
inline size_t deviceBytesOf(const std::string& device, const std::function<void()>& job) {
    detail::resetPeakDeviceBytes();
    if (device != "cpu") {
        static const auto* const context = new ocl::OpenCLExecutionContext(createContext(device));
        allocate(*context, Size(1, 1), CV_8U);
    }
    const size_t others = detail::peakDeviceBytes(), launches = launchCount();
    job();
    EXPECT_EQ(launchCount() > launches, device != "cpu");
    return detail::peakDeviceBytes() - others;
}

} // namespace opencv_test
