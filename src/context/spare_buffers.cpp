#include "context/spare_buffers.hpp"

#include "context/ownership.hpp"
#include "context/queues.hpp"
#include "opencv2/oclreg/memory.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace cv::oclreg {
namespace detail {
namespace {

/// The spares of all contexts fit into the tenth of a device that budgets leave free.
constexpr size_t PARTS_OF_DEVICE = 16;
/// Keeps the search short.
constexpr size_t MOST_SPARES = 256;

std::atomic<size_t> allSpareBytes{0};

} // namespace

UMatData* SpareBuffers::take(const ExecutionContext& owner, size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(spares_.begin(), spares_.end(), [&](const Spare& spare) {
        return spare.bytes == bytes && spare.queue == queueOf(owner);
    });
    if (found == spares_.end()) {
        while (!spares_.empty() && usedBytes_ + bytes + spareBytes_ > mostUsedBytes_)
            dropOldest();
        return nullptr;
    }
    UMat wrapper;
    ocl::convertFromBuffer(found->buffer.get(), 1, 1, 1, CV_8U, wrapper);
    UMatData* data = std::exchange(wrapper.u, nullptr);
    data->urefcount = 0;
    data->size = bytes;
    if (found->copyOnMap)
        data->flags |= UMatData::COPY_ON_MAP;
    data->markHostCopyObsolete(true);
    spares_.splice(spares_.begin(), spares_, found);
    dropOldest();
    return data;
}

void SpareBuffers::track(UMatData* data) {
    const std::lock_guard lock(mutex_);
    data->userdata = this;
    mostUsedBytes_ = std::max(mostUsedBytes_, usedBytes_ += data->size);
}

void SpareBuffers::offer(const UMatData* data) {
    auto* self = static_cast<SpareBuffers*>(data->userdata);
    if (self == nullptr)
        return;
    const ExecutionContext& owner = *recordedOwner(data);
    const size_t limit = owner.getDevice().globalMemSize() / PARTS_OF_DEVICE;
    const std::lock_guard lock(self->mutex_);
    self->usedBytes_ -= data->size;
    // A driver's thread must not call the driver, and a buffer that someone else has retained is not free.
    auto* buffer = static_cast<cl_mem>(data->handle);
    cl_uint references = 0;
    if (!(data->flags & UMatData::ASYNC_CLEANUP))
        OCLREG_CL(clGetMemObjectInfo)(buffer, CL_MEM_REFERENCE_COUNT, sizeof references, &references, nullptr);
    if (references != 1 || data->size > limit)
        return;
    while (!self->spares_.empty() && (allSpareBytes + data->size > limit || self->spares_.size() >= MOST_SPARES))
        self->dropOldest();
    if (allSpareBytes + data->size > limit || OCLREG_CL(clRetainMemObject)(buffer) != CL_SUCCESS)
        return;
    self->spares_.push_back({Handle<cl_mem>(buffer), data->size, queueOf(owner), data->copyOnMap()});
    self->spareBytes_ += data->size;
    allSpareBytes += data->size;
}

void SpareBuffers::clear() {
    const std::lock_guard lock(mutex_);
    while (!spares_.empty())
        dropOldest();
    mostUsedBytes_ = usedBytes_;
}

void SpareBuffers::dropOldest() {
    spareBytes_ -= spares_.front().bytes;
    allSpareBytes -= spares_.front().bytes;
    spares_.pop_front();
}

} // namespace detail

void releaseSpareMemory() {
    for (const ocl::OpenCLExecutionContext& context : detail::allQueues())
        detail::stateOf<detail::SpareBuffers>(context)->clear();
}

} // namespace cv::oclreg
