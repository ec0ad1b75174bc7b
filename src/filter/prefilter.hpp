// The coefficients of the B-spline that passes through an image's values.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

/// A new float32 image, for each channel and frame of `src`. Orders are 0 to 5; the image goes on as c b | a b c.
CV_EXPORTS Image bsplinePrefilter(const Engine& engine, const Image& src, int order);

/// The same into the float32 image `dst`.
void bsplinePrefilter(const Engine& engine, const Image& src, const Image& dst, int order);

} // namespace cv::oclreg::detail
