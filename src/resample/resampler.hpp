// resample() on a given engine.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/resample.hpp"

namespace cv::oclreg::detail {

/// The device of `options` is not used.
CV_EXPORTS Image resample(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
                          const ResampleOptions& options = ResampleOptions());

/// As resample() does beyond its budget, for valid arguments. Neither image stays on the device.
Image resampleInTiles(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
                      const ResampleOptions& options);

} // namespace cv::oclreg::detail
