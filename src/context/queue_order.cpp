#include "context/queue_order.hpp"

#include "context/ownership.hpp"
#include "context/queues.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

/// Makes later commands of `waiting` start after those now in `busy`, without blocking the host.
void waitOnDevice(cl_command_queue waiting, cl_command_queue busy) {
    cl_event done = nullptr;
    OCLREG_CALL(clEnqueueMarkerWithWaitList, busy, 0, nullptr, &done);
    const Handle<cl_event> release(done);
    OCLREG_CALL(clFlush, busy);
    OCLREG_CALL(clEnqueueBarrierWithWaitList, waiting, 1, &done, nullptr);
}

} // namespace

void QueueOrder::await(const UMatData* data) {
    await(ExecutionContext::getCurrentRef());
    if (const ExecutionContext* owner = recordedOwner(data))
        await(*owner);
    else
        for (const ExecutionContext& known : queuesIn(context_))
            await(known);
}

void QueueOrder::await(const ExecutionContext& other) {
    if (contextOf(other) != context_ || queueOf(other) == queue_ ||
        std::any_of(others_.begin(), others_.end(), [&](const auto& seen) { return queueOf(seen) == queueOf(other); }))
        return;
    waitOnDevice(queue_, queueOf(other));
    others_.push_back(other);
}

void QueueOrder::publish() const {
    for (const ExecutionContext& other : others_)
        waitOnDevice(queueOf(other), queue_);
}

} // namespace cv::oclreg::detail
