// Keeps freed buffers for the next allocation of the same size. A driver takes longer to map a buffer than a kernel
// takes to fill it.
#pragma once

#include "context/opencl.hpp"

#include <list>
#include <mutex>

namespace cv::oclreg::detail {

/// The spares of one context. Together with its buffers in use, they never exceed the most that was in use before.
class SpareBuffers : public ocl::Context::UserContext {
public:
    ~SpareBuffers() override { clear(); }

    /// A stock buffer that `owner` has freed, or null if the caller has to make one.
    UMatData* take(const ExecutionContext& owner, size_t bytes);
    /// Counts a buffer as in use, and marks it for offer().
    void track(UMatData* data);
    /// Called before any owned buffer is deallocated. It may keep the memory of a tracked one.
    static void offer(const UMatData* data);
    void clear();

private:
    struct Spare {
        Handle<cl_mem> buffer;
        size_t bytes;
        cl_command_queue queue; ///< Only this one is sure to run later work after the buffer's earlier uses.
        bool copyOnMap;
    };
    void dropOldest();

    std::mutex mutex_;
    std::list<Spare> spares_;
    size_t spareBytes_ = 0, usedBytes_ = 0, mostUsedBytes_ = 0;
};

} // namespace cv::oclreg::detail
