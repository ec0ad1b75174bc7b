// Cast and shrink.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

/// Converts to the pixel type of `dst`, which is another image of the same size.
void cast(const Engine& engine, const Image& src, const Image& dst);

/// The grid with one voxel for each `factors[axis]`, at least one, and the same centre. Throws on a factor under 1.
Geometry shrunkGeometry(const Geometry& geometry, const Vec3i& factors);

/// As shrunkGeometry(), but both grids start at the same outer corner.
Geometry decimatedGeometry(const Geometry& fine, const Vec3i& factors);

/// `dst` has the pixel type of `src`, and its shrunkGeometry().
void shrink(const Engine& engine, const Image& src, const Image& dst, const Vec3i& factors);

} // namespace cv::oclreg::detail
