// Resamples piece by piece what is too large for its device.
#pragma once

#include "resample/resampling_job.hpp"

namespace cv::oclreg::detail {

/// Halves the result until each tile fits the budget, together with the region that it reads.
void runInTiles(const Engine& engine, const ResamplingJob& job, const Footprint& budget, const Image& dst);

} // namespace cv::oclreg::detail
