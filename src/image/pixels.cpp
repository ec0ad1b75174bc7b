#include "image/pixels.hpp"

#include "context/outputs.hpp"
#include "context/queues.hpp"
#include "context/transfer.hpp"
#include "image/host_memory.hpp"
#include "opencv2/oclreg/context.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

Pixels::Pixels(std::vector<int> sizes, int type) : sizes_(std::move(sizes)), type_(type) {}

Pixels::Pixels(InputArray wrapped) : Pixels(sizesOf(wrapped), wrapped.type()) {
    Copy copy;
    if (wrapped.isUMat()) {
        copy.device = wrapped.getUMat();
        copy.context = ownerOf(copy.device);
    }
    if (copy.context.empty())
        copy.host = wrapped.getMat();
    copy.fresh = copy.wrapped = true;
    home_ = copy.context;
    copies_.push_back(copy);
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
    const auto isWanted = [&](const Copy& copy) {
        return contextOf(copy.context) == contextOf(context) && copy.isContinuous();
    };
    const auto found = std::find_if(copies_.begin(), copies_.end(), isWanted);
    Copy copy = found != copies_.end() ? *found : Copy();
    if (found == copies_.end()) {
        copy.context = context;
        if (context.empty())
            copy.host = allocateHost(sizes_, type_);
        else
            copy.device = allocate(context, sizes_, type_);
    }
    if (access != Access::Overwrite)
        refresh(copy);
    copy.fresh = true;

    if (found != copies_.end())
        *found = copy;
    else
        copies_.push_back(copy);
    if (access != Access::Read) {
        home_ = context;
        for (Copy& other : copies_)
            other.fresh = isWanted(other);
        const auto isWaste = [&](const Copy& other) {
            return !other.fresh && !other.wrapped && !other.context.empty() && !keepStale_;
        };
        copies_.erase(std::remove_if(copies_.begin(), copies_.end(), isWaste), copies_.end());
    }
    return copy;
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
