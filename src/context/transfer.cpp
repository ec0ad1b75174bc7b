#include "context/transfer.hpp"

#include "context/fork.hpp"
#include "context/ownership.hpp"
#include "context/queue_order.hpp"
#include "context/staging.hpp"
#include "opencv2/oclreg/context.hpp"

#include <array>
#include <climits>
#include <mutex>
#include <optional>

namespace cv::oclreg::detail {
namespace {

using Triple = std::array<size_t, 3>;

/// One end of a transfer, made ready. While a Mat from getMat() is alive, that memory is the newest, so the end is on
/// the host and holds the mapping. Otherwise it is a buffer, on a queue that has waited for earlier work on it.
class End {
public:
    /// The queue is that of `sharing` if both are in one context, and otherwise the owner's.
    End(Place& place, bool written, End* sharing) {
        UMatData* const data = place.buffer;
        if (!data)
            return;
        const std::lock_guard lock(*data);
        if (data->refcount > 0) {
            CV_XADD(&data->refcount, 1);
            mapped_ = data;
            place.host = data->data;
            place.buffer = nullptr;
            return;
        }
        device = {ownerOf(data), bufferOf(data, written), data->copyOnMap()};
        if (sharing && isCompatible(sharing->device.owner, device.owner)) {
            device.owner = sharing->device.owner;
            sharing->order_->await(data);
        } else {
            order_.emplace(device.owner).await(data);
        }
    }

    ~End() {
        if (mapped_ && CV_XADD(&mapped_->refcount, -1) == 1) {
            const ContextScope scope(ownerOf(mapped_));
            mapped_->currAllocator->unmap(mapped_);
        }
    }

    End(const End&) = delete;
    End& operator=(const End&) = delete;

    void publish() const {
        if (order_)
            order_->publish();
    }

    DeviceBuffer device;

private:
    UMatData* mapped_ = nullptr;
    std::optional<QueueOrder> order_;
};

size_t span(const Place& place, const Extent& extent) {
    size_t bytes = 1;
    for (size_t axis = 0; axis < extent.size(); ++axis)
        bytes += (extent[axis] - 1) * place.steps[axis];
    return bytes;
}

/// OpenCL restricts copies within one buffer even where the boxes are apart, so all of those count.
bool mayOverlap(const Place& a, const Place& b, const Extent& extent) {
    if (a.buffer || b.buffer)
        return a.buffer == b.buffer;
    return std::less()(a.start(), b.start() + span(b, extent)) && std::less()(b.start(), a.start() + span(a, extent));
}

bool isDense(const Place& place, Extent extent) {
    std::vector<Place> alone = {place};
    collapse(extent, alone);
    return extent.size() == 1;
}

/// Copies through a dense temporary: in `context`, or on the host if that is empty.
void transferVia(const ExecutionContext& context, const Place& src, const Place& dst, const Extent& extent) {
    constexpr int rowBytes = 256; // Two axes, so that the size may pass 2 GiB.
    const Size size(rowBytes, static_cast<int>(volume(extent, extent.size()) / rowBytes + 1));
    const Mat onHost = context.empty() ? Mat(size, CV_8U) : Mat();
    const UMat onDevice = context.empty() ? UMat() : allocate(context, size, CV_8U);
    Place middle = context.empty() ? Place(onHost) : Place(onDevice);
    middle.steps.resize(extent.size());
    for (size_t axis = 0; axis < extent.size(); ++axis)
        middle.steps[axis] = volume(extent, extent.size() - 1 - axis);
    transfer(src, middle, extent);
    transfer(middle, dst, extent);
}

/// How many inner axes, up to three, fit the rules for the pitches of OpenCL's rectangle commands.
size_t rectangleAxes(const Place& place, const Extent& extent) {
    size_t axes = 1;
    for (; axes < std::min<size_t>(3, extent.size()); ++axes) {
        const size_t pitch = fromInnermost(place.steps, axes, 0);
        const size_t inner = fromInnermost(place.steps, axes - 1, 0);
        if (pitch < inner * fromInnermost(extent, axes - 1, 1) || pitch % inner != 0 || pitch > INT_MAX)
            break;
    }
    return axes;
}

/// A place as OpenCL's rectangle commands take it. A pitch of 0 is unused.
struct Rectangle {
    size_t rowPitch;
    size_t slicePitch;
    Triple origin{};

    Rectangle(const Place& place, size_t axes)
        : rowPitch(fromInnermost(place.steps, 1, 0)), slicePitch(axes > 2 ? fromInnermost(place.steps, 2, 0) : 0) {
        const size_t offset = place.buffer ? place.offset : 0;
        const size_t inSlice = slicePitch ? offset % slicePitch : offset;
        origin = {inSlice % rowPitch, inSlice / rowPitch, slicePitch ? offset / slicePitch : 0};
    }
};

void copyRectangle(const DeviceBuffer& from, const Place& src, const DeviceBuffer& to, const Place& dst,
                   const Extent& extent, size_t axes) {
    const Rectangle a(src, axes);
    const Rectangle b(dst, axes);
    const Triple region = {extent.back(), fromInnermost(extent, 1, 1), axes > 2 ? fromInnermost(extent, 2, 1) : 1};
    if (!from.memory)
        OCLREG_CALL(clEnqueueWriteBufferRect, queueOf(to.owner), to.memory, CL_TRUE, b.origin.data(), a.origin.data(),
                    region.data(), b.rowPitch, b.slicePitch, a.rowPitch, a.slicePitch, src.start(), 0, nullptr,
                    nullptr);
    else if (!to.memory)
        OCLREG_CALL(clEnqueueReadBufferRect, queueOf(from.owner), from.memory, CL_TRUE, a.origin.data(),
                    b.origin.data(), region.data(), a.rowPitch, a.slicePitch, b.rowPitch, b.slicePitch, dst.start(), 0,
                    nullptr, nullptr);
    else
        OCLREG_CALL(clEnqueueCopyBufferRect, queueOf(to.owner), from.memory, to.memory, a.origin.data(),
                    b.origin.data(), region.data(), a.rowPitch, a.slicePitch, b.rowPitch, b.slicePitch, 0, nullptr,
                    nullptr);
}

} // namespace

void transfer(const Place& src, const Place& dst, Extent extent) {
    if (src.buffer || dst.buffer)
        requireUnforked();
    std::vector<Place> places = {src, dst};
    collapse(extent, places);
    Place& from = places[0];
    Place& to = places[1];
    End target(to, true, nullptr);
    const End source(from, false, &target);

    if (mayOverlap(from, to, extent)) {
        const bool same = from.host == to.host && from.offset == to.offset && from.steps == to.steps;
        if (!same)
            transferVia(target.device.owner, from, to, extent);
    } else if (extent.size() > 1 && from.buffer && to.buffer &&
               !isCompatible(source.device.owner, target.device.owner)) {
        // Only a dense run crosses between contexts; each device packs or unpacks its own side.
        transferVia(isDense(from, extent) ? target.device.owner : source.device.owner, from, to, extent);
    } else {
        const size_t axes =
            from.buffer || to.buffer ? std::min(rectangleAxes(from, extent), rectangleAxes(to, extent)) : 1;
        forEachBox(extent, places, axes, [&](const std::vector<Place>& box) {
            if (axes == 1)
                copyRun({source.device, box[0]}, {target.device, box[1]}, extent.back());
            else
                copyRectangle(source.device, box[0], target.device, box[1], extent, axes);
        });
    }
    source.publish();
    target.publish();
}

void transfer(InputArray src, InputArray dst) {
    const std::vector<int> sizes = sizesOf(src);
    Extent extent(sizes.begin(), sizes.end());
    extent.push_back(CV_ELEM_SIZE(src.type()));
    Place from(src);
    Place to(dst);
    from.steps.push_back(1);
    to.steps.push_back(1);
    transfer(from, to, extent);
}

} // namespace cv::oclreg::detail
