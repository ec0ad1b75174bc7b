#include "compute/budget.hpp"

#include "context/ownership.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclreg::detail {
namespace {

// The driver and the display need some too.
constexpr double USABLE_SHARE = 0.9;
constexpr double MEBIBYTE = 1 << 20;

} // namespace

void Footprint::add(double values, size_t valueBytes, int frames) {
    const double size = values * static_cast<double>(valueBytes) * frames;
    bytes += size;
    largestBuffer = std::max(largestBuffer, size);
    frameValues = std::max(frameValues, values);
}

bool Footprint::within(const Footprint& budget) const {
    return bytes <= budget.bytes && largestBuffer <= budget.largestBuffer && frameValues <= budget.frameValues;
}

Footprint budgetOf(const Engine& engine, size_t limit) {
    Footprint budget{limit == 0 ? HUGE_VAL : static_cast<double>(limit), HUGE_VAL, MAX_VALUES};
    if (const ExecutionContext context = engine.context(); !context.empty()) {
        const ocl::Device& device = context.getDevice();
        const double unused = USABLE_SHARE * static_cast<double>(device.globalMemSize()) -
                              static_cast<double>(bytesOwnedOn(deviceOf(context)));
        budget.bytes = std::clamp(unused, 0.0, budget.bytes);
        budget.largestBuffer = static_cast<double>(device.maxMemAllocSize());
    }
    return budget;
}

void requireBudget(const char* job, const Footprint& needed, const Footprint& budget) {
    const auto require = [&](double wanted, double available, const char* what) {
        if (wanted > available)
            CV_Error_(Error::StsNoMem, ("%s needs at least %.0f bytes (%.1f MiB) %s, but may use only %.0f", job,
                                        std::ceil(wanted), wanted / MEBIBYTE, what, available));
    };
    if (needed.frameValues > budget.frameValues)
        CV_Error_(Error::StsOutOfRange, ("%s needs %.0f values in one frame, but the limit is %.0f", job,
                                         needed.frameValues, budget.frameValues));
    require(needed.bytes, budget.bytes, "of device memory");
    require(needed.largestBuffer, budget.largestBuffer, "in one buffer");
}

} // namespace cv::oclreg::detail
