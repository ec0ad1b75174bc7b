// Moves one contiguous run of bytes by the fastest route.
#pragma once

#include "context/opencl.hpp"
#include "context/place.hpp"

namespace cv::oclreg::detail {

/// A buffer with the queue to use for it. All empty for host memory.
struct DeviceBuffer {
    ExecutionContext owner;
    cl_mem memory = nullptr;
    bool isDiscrete = false; ///< Whether its bytes reach the host over a bus.
};

/// The start of a run.
struct RunStart {
    const DeviceBuffer& device;
    const Place& place;
};

/// The runs must not overlap. It blocks, unless both are in one context and name the same queue.
void copyRun(const RunStart& from, const RunStart& to, size_t bytes);

} // namespace cv::oclreg::detail
