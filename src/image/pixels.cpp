#include "image/pixels.hpp"

#include "context/queues.hpp"
#include "context/transfer.hpp"
#include "image/directory.hpp"
#include "image/host_memory.hpp"
#include "opencv2/oclreg/context.hpp"

#include <algorithm>
#include <opencv2/core/utils/logger.hpp>

namespace cv::oclreg::detail {

namespace {

/// A Mat over a UMat in host memory, which may outlive the UMat as one from getMat() may not.
Mat shareHostMemory(const UMat& source) {
    Mat m(source.dims, source.size.p, source.type(), source.u->data + source.offset, source.step.p);
    m.u = new UMatData(Mat::getStdAllocator());
    m.u->flags = UMatData::USER_ALLOCATED;
    m.u->data = m.u->origdata = source.u->data;
    m.u->size = source.u->size;
    m.u->allocatorContext = std::make_shared<UMat>(source);
    m.addref();
    return m;
}

/// Whether the caller can still see one of the two. Memory that is not reference-counted may be gone by now.
bool isHeldElsewhere(const Mat& host, const UMat& device) {
    if (device.u)
        return device.u->urefcount > 1 || device.u->tempUMat();
    return host.u && (host.u->refcount > 1 || host.u->allocatorContext);
}

} // namespace

Pixels::Pixels(std::vector<int> sizes, int type) : sizes_(std::move(sizes)), type_(type) {}

Pixels::~Pixels() {
    for (Copy& copy : copies_) {
        if (!copy.wrapped || copy.fresh || !isHeldElsewhere(copy.host, copy.device))
            continue;
        try {
            refresh(copy);
        } catch (const std::exception& error) {
            CV_LOG_ERROR(nullptr, "an image could not write back to the array that it wraps: " << error.what());
        }
    }
}

std::shared_ptr<Pixels> Pixels::wrap(InputArray array, Wrapping wrapping) {
    Copy copy;
    if (array.isUMat())
        copy.context = ownerOf(array.getUMat());
    if (!copy.context.empty())
        copy.device = array.getUMat();
    else
        copy.host = array.isUMat() ? shareHostMemory(array.getUMat()) : array.getMat();

    const bool isShared = wrapping == Wrapping::Shared;
    std::shared_ptr<Pixels> pixels = isShared ? findPixels(copy.array()) : nullptr;
    if (pixels && pixels->rewrap(copy.array()))
        return pixels;
    pixels = std::make_shared<Pixels>(sizesOf(copy.array()), array.type());
    const std::lock_guard lock(pixels->mutex_);
    if (isShared)
        copy.listing = listArray(copy.array(), pixels);
    copy.fresh = copy.wrapped = true;
    pixels->home_ = copy.context;
    pixels->copies_.push_back(copy);
    return pixels;
}

bool Pixels::rewrap(InputArray array) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(copies_.begin(), copies_.end(),
                                    [&](const Copy& copy) { return isSameArray(copy.array(), array); });
    if (found == copies_.end())
        return false;
    // The caller may have refilled the array. If these pixels are newer than it, neither may replace the other.
    if (!found->fresh) {
        copies_.erase(found);
        return false;
    }
    found->wrapped = true;
    markWritten(Copy(*found));
    return true;
}

Mat Pixels::onHost(Access access) {
    return acquire({}, access).host;
}

UMat Pixels::inContext(const ExecutionContext& context, Access access) {
    if (context.empty())
        CV_Error(Error::StsBadArg, "cannot put an image in an empty context");
    return acquire(context, access).device;
}

Pixels::Copy Pixels::acquire(const ExecutionContext& context, Access access) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(copies_.begin(), copies_.end(), [&](const Copy& copy) {
        // Kernels get the start of a buffer, so a view at an offset needs a copy of its own.
        return contextOf(copy.context) == contextOf(context) && hasNoGaps(copy.array()) && copy.device.offset == 0;
    });
    Copy copy = found != copies_.end() ? *found : Copy();
    if (found == copies_.end()) {
        copy.context = context;
        if (context.empty())
            copy.host = allocateHost(sizes_, type_);
        else
            copy.device = allocate(context, sizes_, type_);
        copy.listing = listArray(copy.array(), weak_from_this());
    }
    if (access != Access::Overwrite)
        refresh(copy);
    copy.fresh = true;

    if (found != copies_.end())
        *found = copy;
    else
        copies_.push_back(copy);
    if (access != Access::Read)
        markWritten(copy);
    return copy;
}

void Pixels::markWritten(const Copy& written) {
    home_ = written.context;
    for (Copy& copy : copies_)
        copy.fresh = isSameArray(copy.array(), written.array());
    const auto isWaste = [&](const Copy& copy) { return !copy.fresh && !copy.wrapped && !copy.context.empty(); };
    if (!keepStale_)
        copies_.erase(std::remove_if(copies_.begin(), copies_.end(), isWaste), copies_.end());
}

void Pixels::refresh(Copy& copy) {
    if (copy.fresh)
        return;
    // The cheapest source is in the same place, and the next cheapest is the host.
    const auto cost = [&](const Copy& source) {
        return !source.fresh                                          ? 3
               : contextOf(source.context) == contextOf(copy.context) ? 0
               : source.context.empty()                               ? 1
                                                                      : 2;
    };
    const auto source = std::min_element(copies_.begin(), copies_.end(),
                                         [&](const Copy& a, const Copy& b) { return cost(a) < cost(b); });
    if (source == copies_.end())
        return; // Never written, so there is nothing to bring.
    transfer(source->array(), copy.array());
    if (cost(*source) != 0)
        ++(source->context.empty() ? transfers_.uploads
           : copy.context.empty()  ? transfers_.downloads
                                   : transfers_.betweenContexts);
    copy.fresh = true;
}

void Pixels::flush() {
    const std::lock_guard lock(mutex_);
    for (Copy& copy : copies_)
        if (copy.wrapped)
            refresh(copy);
}

ExecutionContext Pixels::home() const {
    const std::lock_guard lock(mutex_);
    return home_;
}

void Pixels::keepStaleCopies(bool keep) {
    const std::lock_guard lock(mutex_);
    keepStale_ = keep;
}

TransferCounts Pixels::transfers() const {
    const std::lock_guard lock(mutex_);
    return transfers_;
}

std::string Pixels::describeCopies() const {
    const std::lock_guard lock(mutex_);
    std::string text;
    for (const Copy& copy : copies_)
        text += (copy.fresh ? "fresh in " : "stale in ") + describe(contextOf(copy.context)) + "; ";
    return (text.empty() ? "not allocated; " : text) + format("transfers: %d up, %d down, %d between contexts",
                                                              transfers_.uploads, transfers_.downloads,
                                                              transfers_.betweenContexts);
}

} // namespace cv::oclreg::detail
