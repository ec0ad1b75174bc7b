// Resamples piece by piece what is too large for its device.
#pragma once

#include "resample/resampling_job.hpp"

namespace cv::oclreg::detail {

/// Halves `box` of the result, which `dst` holds, until each tile fits the budget with the region that it reads.
void runInTiles(const Engine& engine, const ResamplingJob& job, const Box& box, const Footprint& budget,
                const Image& dst);

} // namespace cv::oclreg::detail
