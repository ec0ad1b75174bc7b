// How much of its device's memory a job may take.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

/// What a job allocates, or may allocate. In doubles, which no size overflows.
struct Footprint {
    double bytes = 0;
    double largestBuffer = 0; ///< In bytes.
    double frameValues = 0;   ///< The most that a kernel addresses in one frame.

    /// Adds a buffer.
    void add(double values, size_t valueBytes, int frames = 1);
    bool within(const Footprint& budget) const;
};

/// Most of what is free on the device, and no more than `limit` unless that is 0. The CPU has no limit of its own.
Footprint budgetOf(const Engine& engine, size_t limit);

/// Throws, naming both amounts, unless `job` can have what it needs.
void requireBudget(const char* job, const Footprint& needed, const Footprint& budget);

} // namespace cv::oclreg::detail
