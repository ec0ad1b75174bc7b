// The allocator that makes a UMat use its owner's queue, whichever context is current.
#include "context/ownership.hpp"
#include "context/queue_order.hpp"
#include "context/queues.hpp"
#include "context/spare_buffers.hpp"
#include "context/transfer.hpp"
#include "opencv2/oclreg/context.hpp"

#include <opencv2/core/bufferpool.hpp>

namespace cv::oclreg {
namespace detail {
namespace {

/// Runs a stock operation, which uses the current queue, on the owner's.
template <class Operation>
void asOwner(const UMatData* data, Operation operation) {
    const ExecutionContext owner = ownerOf(data); // A copy, because the operation may delete `data`.
    QueueOrder order(owner);
    order.await(data);
    const ContextScope scope(owner);
    operation();
    order.publish();
}

/// A box as OpenCV describes it to an allocator: the last axis counts bytes, whatever its step says.
Place hostBox(const void* start, int dims, const size_t* steps) {
    Place place;
    place.host = static_cast<uchar*>(const_cast<void*>(start));
    place.steps.assign(steps, steps + dims - 1);
    place.steps.push_back(1);
    return place;
}

Place bufferBox(UMatData* data, int dims, const size_t* index, const size_t* steps) {
    Place place = hostBox(nullptr, dims, steps);
    place.setData(data);
    for (int axis = 0; axis < dims; ++axis)
        place.offset += index[axis] * place.steps[axis];
    return place;
}

/// Sets the steps of a continuous matrix, and returns its bytes.
size_t layOut(int dims, const int* sizes, int type, size_t* steps) {
    size_t bytes = CV_ELEM_SIZE(type);
    for (int axis = dims - 1; axis >= 0; bytes *= sizes[axis--])
        if (steps != nullptr)
            steps[axis] = bytes;
    return bytes;
}

/// OpenCV's allocator does the allocating and mapping. Transfers are ours, because its own lose the pitch of slices.
class OwningAllocator final : public MatAllocator {
public:
    UMatData* allocate(int dims, const int* sizes, int type, void* host, size_t* step, AccessFlag access,
                       UMatUsageFlags usage) const override {
        if (!ocl::useOpenCL())
            return stock_->allocate(dims, sizes, type, host, step, access, usage);
        const ExecutionContext& owner = ExecutionContext::getCurrent();
        const bool pooled = stock_->getBufferPoolController()->getMaxReservedSize() > 0;
        const auto spares = pooled || usage != USAGE_DEFAULT ? nullptr : stateOf<SpareBuffers>(owner);
        UMatData* data = spares ? spares->take(owner, layOut(dims, sizes, type, step)) : nullptr;
        if (data == nullptr)
            data = stock_->allocate(dims, sizes, type, host, step, access, usage);
        if (!data || data->currAllocator != stock_)
            return data;
        if (pooled) // Another queue may not be done with it.
            QueueOrder(owner).await(data);
        setOwner(data, owner);
        if (spares)
            spares->track(data);
        return data;
    }

    bool allocate(UMatData* data, AccessFlag access, UMatUsageFlags usage) const override {
        return stock_->allocate(data, access, usage);
    }

    void deallocate(UMatData* data) const override {
        SpareBuffers::offer(data);
        // Only a view of a Mat needs a queue, to write back. Asynchronous clean-up is on a thread of the driver.
        if (data->tempUMat() && !(data->flags & UMatData::ASYNC_CLEANUP))
            asOwner(data, [&] { stock_->deallocate(data); });
        else
            stock_->deallocate(data);
    }

    void map(UMatData* data, AccessFlag access) const override {
        asOwner(data, [&] { stock_->map(data, access); });
    }

    void unmap(UMatData* data) const override {
        asOwner(data, [&] { stock_->unmap(data); });
    }

    void download(UMatData* src, void* dst, int dims, const size_t size[], const size_t srcIndex[],
                  const size_t srcStep[], const size_t dstStep[]) const override {
        transfer(bufferBox(src, dims, srcIndex, srcStep), hostBox(dst, dims, dstStep), {size, size + dims});
    }

    void upload(UMatData* dst, const void* src, int dims, const size_t size[], const size_t dstIndex[],
                const size_t dstStep[], const size_t srcStep[]) const override {
        transfer(hostBox(src, dims, srcStep), bufferBox(dst, dims, dstIndex, dstStep), {size, size + dims});
    }

    void copy(UMatData* src, UMatData* dst, int dims, const size_t size[], const size_t srcIndex[],
              const size_t srcStep[], const size_t dstIndex[], const size_t dstStep[], bool sync) const override {
        transfer(bufferBox(src, dims, srcIndex, srcStep), bufferBox(dst, dims, dstIndex, dstStep), {size, size + dims});
        if (sync)
            ownerOf(dst).getQueue().finish();
    }

    BufferPoolController* getBufferPoolController(const char* id) const override {
        return stock_->getBufferPoolController(id);
    }

private:
    MatAllocator* stock_ = ocl::getOpenCLAllocator();
};

} // namespace

MatAllocator* owningAllocator() {
    static auto* const instance = new OwningAllocator; // Never destroyed: UMat headers point to it.
    return instance;
}

} // namespace detail

UMat allocate(const ocl::OpenCLExecutionContext& owner, int dims, const int* sizes, int type) {
    if (owner.empty())
        CV_Error(Error::StsBadArg, "cannot allocate in an empty context");
    double bytes = CV_ELEM_SIZE(type);
    for (int axis = 0; axis < dims; ++axis) {
        if (sizes[axis] < 0)
            CV_Error_(Error::StsBadSize, ("cannot allocate a matrix with a size of %d", sizes[axis]));
        bytes *= sizes[axis];
    }
    const auto refuse = [&](const String& reason) {
        const std::string where = detail::describe(detail::contextOf(owner));
        CV_Error_(Error::StsNoMem, ("cannot allocate %.0f bytes in %s: %s", bytes, where.c_str(), reason.c_str()));
    };
    // UMat::create hides a failure by using host memory, so check both before and after it.
    const size_t limit = owner.getDevice().maxMemAllocSize();
    if (bytes > static_cast<double>(limit))
        refuse(format("its largest buffer is %zu bytes", limit));
    // Drivers allocate on first use, and some then page buffers out to the host, so they cannot be asked.
    const size_t used = detail::bytesOwnedOn(detail::deviceOf(owner));
    if (bytes + static_cast<double>(used) > static_cast<double>(owner.getDevice().globalMemSize()))
        refuse(format("%zu of its %zu bytes are in use", used, owner.getDevice().globalMemSize()));

    const ContextScope scope(owner);
    if (!ocl::useOpenCL())
        refuse("OpenCL is turned off in it");
    UMat m;
    m.allocator = detail::owningAllocator();
    m.create(dims, sizes, type);
    if (!m.empty() && !detail::recordedOwner(m.u))
        refuse("the device is out of memory");
    return m;
}

UMat allocate(const ocl::OpenCLExecutionContext& owner, const std::vector<int>& sizes, int type) {
    return allocate(owner, static_cast<int>(sizes.size()), sizes.data(), type);
}

UMat allocate(const ocl::OpenCLExecutionContext& owner, Size size, int type) {
    return allocate(owner, std::vector<int>{size.height, size.width}, type);
}

} // namespace cv::oclreg
