// Who owns a buffer, and how work on it is ordered.
#pragma once

#include "context/opencl.hpp"

#include <vector>

namespace cv::oclreg::detail {

/// The allocator of the matrices that know their owner.
MatAllocator* owningAllocator();

/// Records the owner of a stock OpenCL buffer and hands it to owningAllocator().
void setOwner(UMatData* data, const ExecutionContext& owner);

/// The total size of the live buffers on a device that have a recorded owner.
size_t bytesOwnedOn(cl_device_id device);

/// The owner that setOwner recorded, or null.
const ExecutionContext* recordedOwner(const UMatData* data);

/// The context of a buffer, or null for no data or host memory.
cl_context contextOf(const UMatData* data);

/// See the public ownerOf.
ExecutionContext ownerOf(const UMatData* data);

/// Throws, naming the argument and both contexts, unless `data` belongs to `expected`.
void requireContext(const UMatData* data, cl_context expected, const std::string& argument);

/// The buffer, for commands on the device: any newer host copy is written to it first. It must not be mapped.
cl_mem bufferOf(UMatData* data, bool written);

/// Orders the commands that one queue gets against the other queues that may use the same buffers. These are the
/// owner's and the calling thread's; for a plain UMat, which records no queue, all that are known in its context.
class QueueOrder {
public:
    /// `queue` is one of `context`.
    QueueOrder(cl_context context, cl_command_queue queue) : context_(context), queue_(queue) {}

    /// Makes the queue wait for earlier work on a buffer of its context.
    void await(const UMatData* data);
    /// Makes the queue wait for earlier work of `other`, if that is in its context.
    void await(const ExecutionContext& other);
    /// Makes the queues that were awaited wait for what has been enqueued since.
    void publish() const;

private:
    cl_context context_;
    cl_command_queue queue_;
    std::vector<ExecutionContext> others_;
};

} // namespace cv::oclreg::detail
