// Blurs of a few voxels, for the separable schedule.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

/// A Gaussian with `sigmas` in voxels, cut off at `radius`.
Taps gaussianTaps(const Vec3d& sigmas, int radius);

/// A box with `widths` in voxels, which covers its last voxels in part.
Taps boxTaps(const Vec3d& widths, int radius);

/// Filters `count` planes of floats with taps of radius 2.
Buffer blurPlanes(const Engine& engine, const Geometry& grid, const Buffer& planes, int count, const Taps& taps);

/// About a Gaussian with `sigmas` in voxels, as passes of radius 2.
struct RepeatedBlur {
    explicit RepeatedBlur(const Vec3d& sigmas);

    /// A caller that has fused some passes into its own kernel skips them here.
    Buffer apply(const Engine& engine, const Geometry& grid, Buffer planes, int count, int skipped = 0) const;

    int passes;
    Taps taps;
};

} // namespace cv::oclreg::detail
