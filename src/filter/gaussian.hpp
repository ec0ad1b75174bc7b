// Deriche's recursive Gaussian. Sigma is in millimetres, and `dst` is another image, of float32, on the same grid.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/filter.hpp"

namespace cv::oclreg::detail {

void gaussian(const Engine& engine, const Image& src, const Image& dst, const Vec3d& sigma);

/// The device of `options` is not used.
void gaussianAlong(const Engine& engine, const Image& src, const Image& dst, int axis, double sigma,
                   const GaussianOptions& options);

} // namespace cv::oclreg::detail
