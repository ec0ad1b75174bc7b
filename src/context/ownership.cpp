#include "context/ownership.hpp"

#include "context/launcher.hpp"
#include "context/queue_order.hpp"
#include "context/queues.hpp"
#include "context/selection.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace cv::oclreg {
namespace detail {
namespace {

std::atomic<size_t> peakBytes{0};

std::atomic<size_t>& ownedBytes(cl_device_id device) {
    static std::mutex mutex;
    static auto* const counters =
        new std::map<cl_device_id, std::atomic<size_t>>; // Never destroyed: static UMats may outlive it.
    const std::lock_guard lock(mutex);
    return counters->try_emplace(device, 0).first->second;
}

/// The owner rides in the deleter of UMatData::allocatorContext. What that points to is OpenCV's and differs between
/// versions, so the pointer is kept as it is and never cast.
struct OwnerRecord {
    std::shared_ptr<void> stockContext;
    ExecutionContext owner;
    std::atomic<size_t>& counter;
    size_t bytes;

    void operator()(void*) const { counter -= bytes; }
};

} // namespace

void setOwner(UMatData* data, const ExecutionContext& owner) {
    remember(owner);
    if (auto* record = std::get_deleter<OwnerRecord>(data->allocatorContext)) {
        record->owner = owner;
        return;
    }
    std::atomic<size_t>& counter = ownedBytes(deviceOf(owner));
    const size_t owned = counter += data->size;
    for (size_t peak = peakBytes; peak < owned && !peakBytes.compare_exchange_weak(peak, owned);) {
    }
    data->allocatorContext = {data->allocatorContext.get(),
                              OwnerRecord{data->allocatorContext, owner, counter, data->size}};
    data->currAllocator = owningAllocator();
}

size_t bytesOwnedOn(cl_device_id device) {
    return ownedBytes(device);
}

size_t peakDeviceBytes() {
    return peakBytes;
}

void resetPeakDeviceBytes() {
    peakBytes = 0;
}

const ExecutionContext* recordedOwner(const UMatData* data) {
    const auto* record = data ? std::get_deleter<OwnerRecord>(data->allocatorContext) : nullptr;
    return record ? &record->owner : nullptr;
}

cl_context contextOf(const UMatData* data) {
    if (const ExecutionContext* owner = recordedOwner(data))
        return contextOf(*owner);
    if (!data || !data->handle || data->currAllocator != ocl::getOpenCLAllocator())
        return nullptr;
    return queryValue<cl_context>(OCLREG_CL(clGetMemObjectInfo), static_cast<cl_mem>(data->handle), CL_MEM_CONTEXT);
}

ExecutionContext ownerOf(const UMatData* data) {
    if (const ExecutionContext* owner = recordedOwner(data))
        return *owner;
    cl_context context = contextOf(data);
    if (!context)
        return {};
    if (contextOf(ExecutionContext::getCurrent()) == context)
        return ExecutionContext::getCurrent();
    const std::vector<ExecutionContext> known = queuesIn(context);
    return known.empty() ? newQueueIn(context) : known.front();
}

void requireContext(const UMatData* data, cl_context expected, const std::string& argument) {
    cl_context actual = contextOf(data);
    if (actual != expected)
        CV_Error(Error::StsBadArg, argument + " is in " + describe(actual) + ", but is used in " + describe(expected));
}

cl_mem bufferOf(UMatData* data, bool written) {
    const std::lock_guard lock(*data);
    if (data->deviceCopyObsolete()) {
        const ContextScope scope(ownerOf(data));
        data->currAllocator->unmap(data);
    }
    if (written)
        data->markHostCopyObsolete(true);
    return static_cast<cl_mem>(data->handle);
}

} // namespace detail

ocl::OpenCLExecutionContext ownerOf(const UMat& m) {
    return detail::ownerOf(m.u);
}

bool isCompatible(const UMat& m, const ocl::OpenCLExecutionContext& context) {
    return !context.empty() && detail::contextOf(m.u) == detail::contextOf(context);
}

void requireCurrent(const std::vector<UMat>& arrays) {
    const ocl::OpenCLExecutionContext current = detail::currentContext();
    for (size_t i = 0; i < arrays.size(); ++i) {
        if (arrays[i].empty())
            continue;
        detail::requireContext(arrays[i].u, detail::contextOf(current), format("array %zu", i));
        if (!current.empty())
            detail::QueueOrder(current).await(arrays[i].u);
    }
}

void adopt(UMat& m, const ocl::OpenCLExecutionContext& owner) {
    const ocl::OpenCLExecutionContext chosen = owner.empty() ? ownerOf(m) : owner;
    if (chosen.empty())
        CV_Error(Error::StsBadArg, "only a UMat on an OpenCL device can be adopted");
    detail::requireContext(m.u, detail::contextOf(chosen), "the UMat to adopt");
    detail::QueueOrder(chosen).await(m.u);
    detail::setOwner(m.u, chosen);
    m.allocator = detail::owningAllocator();
}

} // namespace cv::oclreg
