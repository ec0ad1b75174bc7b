#include "context/transfer.hpp"

#include "context/outputs.hpp"
#include "context/ownership.hpp"

#include <cstring>

namespace cv::oclreg::detail {

Place::Place(const void* start, int dims, const size_t* step)
    : host(static_cast<uchar*>(const_cast<void*>(start))), steps(step, step + dims - 1) {}

Place::Place(UMatData* buffer, int dims, const size_t* index, const size_t* step)
    : data(buffer), offset(index[dims - 1]), steps(step, step + dims - 1) {
    for (int axis = 0; axis < dims - 1; ++axis)
        offset += index[axis] * step[axis];
}

Place::Place(InputArray array) {
    if (array.isUMat()) {
        const UMat m = array.getUMat();
        data = m.u;
        offset = m.offset;
        steps.assign(m.step.p, m.step.p + m.dims - 1);
    } else {
        const Mat m = array.getMat();
        host = m.data;
        steps.assign(m.step.p, m.step.p + m.dims - 1);
    }
}

namespace {

void copyRun(const Place& src, const Place& dst, size_t bytes) {
    if (src.host && dst.host) {
        std::memmove(dst.host + dst.offset, src.host + src.offset, bytes);
        return;
    }
    if (!src.host && !dst.host && contextOf(src.data) != contextOf(dst.data)) {
        const Mat staging(1, 1 + static_cast<int>(bytes / 8), CV_64F);
        const Place middle(staging);
        copyRun(src, middle, bytes);
        copyRun(middle, dst, bytes);
        return;
    }
    const ExecutionContext owner = ownerOf(dst.host ? src.data : dst.data);
    cl_command_queue queue = queueOf(owner);
    QueueOrder order(contextOf(owner), queue);
    cl_mem from = src.host ? nullptr : bufferOf(src.data, false);
    cl_mem to = dst.host ? nullptr : bufferOf(dst.data, true);
    for (const Place* place : {&src, &dst})
        if (!place->host)
            order.await(place->data);
    if (src.host)
        OCLREG_CALL(clEnqueueWriteBuffer, queue, to, CL_TRUE, dst.offset, bytes, src.host + src.offset, 0, nullptr,
                    nullptr);
    else if (dst.host)
        OCLREG_CALL(clEnqueueReadBuffer, queue, from, CL_TRUE, src.offset, bytes, dst.host + dst.offset, 0, nullptr,
                    nullptr);
    else
        OCLREG_CALL(clEnqueueCopyBuffer, queue, from, to, src.offset, dst.offset, bytes, 0, nullptr, nullptr);
    order.publish();
}

void copyFromAxis(Place src, Place dst, const Extent& extent, size_t axis) {
    if (axis + 1 == extent.size())
        return copyRun(src, dst, extent[axis]);
    for (size_t i = 0; i < extent[axis]; ++i, src.offset += src.steps[axis], dst.offset += dst.steps[axis])
        copyFromAxis(src, dst, extent, axis + 1);
}

} // namespace

void transfer(Place src, Place dst, Extent extent) {
    for (Place* place : {&src, &dst})
        if (place->data && !contextOf(place->data))
            place->host = place->data->data;
    for (size_t last = extent.size() - 1;
         last > 0 && src.steps[last - 1] == extent[last] && dst.steps[last - 1] == extent[last]; --last) {
        extent[last - 1] *= extent[last];
        extent.pop_back();
    }
    copyFromAxis(src, dst, extent, 0);
}

void transfer(InputArray src, InputArray dst) {
    const std::vector<int> sizes = sizesOf(src);
    Extent extent(sizes.begin(), sizes.end());
    extent.back() *= CV_ELEM_SIZE(src.type());
    transfer(Place(src), Place(dst), extent);
}

} // namespace cv::oclreg::detail
