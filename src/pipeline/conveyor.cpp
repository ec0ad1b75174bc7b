#include "pipeline/conveyor.hpp"

#include "context/ownership.hpp"
#include "context/queues.hpp"
#include "opencv2/oclreg/context.hpp"

#include <utility>

namespace cv::oclreg::detail {

Conveyor::Conveyor(const ExecutionContext& computing) : computing_(computing) {
    if (computing.empty())
        return;
    inward_ = newQueueIn(contextOf(computing));
    outward_ = newQueueIn(contextOf(computing));
}

void Conveyor::upload(const Image& frame) const {
    if (computing_.empty())
        return;
    const ContextScope scope(inward_);
    frame.umat(inward_);
    OCLREG_CALL(clFinish, queueOf(inward_));
}

void Conveyor::receive(const Image& frame) const {
    if (computing_.empty())
        return;
    const UMat pixels = frame.umat(computing_);
    if (queueOf(ownerOf(pixels.u)) == queueOf(inward_))
        setOwner(pixels.u, computing_);
}

void Conveyor::dispatch(const Image& frame) const {
    if (!isCompatible(frame.home(), computing_))
        return;
    UMat pixels = frame.umat(computing_);
    if (queueOf(ownerOf(pixels.u)) == queueOf(computing_))
        adopt(pixels, outward_);
}

void Conveyor::endFrame() {
    if (computing_.empty())
        return;
    cl_event done = nullptr;
    OCLREG_CALL(clEnqueueMarkerWithWaitList, queueOf(computing_), 0, nullptr, &done);
    const Handle<cl_event> earlier = std::exchange(lastFrame_, Handle<cl_event>(done));
    OCLREG_CALL(clFlush, queueOf(computing_));
    if (cl_event waited = earlier.get())
        OCLREG_CALL(clWaitForEvents, 1, &waited);
}

} // namespace cv::oclreg::detail
