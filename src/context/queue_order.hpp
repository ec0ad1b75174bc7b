// The order of work between the queues of one context.
#pragma once

#include "context/opencl.hpp"

#include <vector>

namespace cv::oclreg::detail {

/// Orders the commands that one queue gets against the other queues that may use the same buffers. These are the
/// owner's and the calling thread's; for a plain UMat, which records no queue, all that are known in its context.
class QueueOrder {
public:
    /// `queue` is one of `context`.
    QueueOrder(cl_context context, cl_command_queue queue) : context_(context), queue_(queue) {}
    explicit QueueOrder(const ExecutionContext& context) : QueueOrder(contextOf(context), queueOf(context)) {}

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
