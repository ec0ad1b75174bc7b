// An image as metrics take it.
#pragma once

#include "filter/small_blur.hpp"

namespace cv::oclreg::detail {

/// One plane of floats, scaled to about [0, 1].
struct Scan {
    Geometry geometry;
    Buffer values;
    Buffer weights; ///< How far each voxel counts, from 0 to 1. Empty if all count in full.

    int dims() const { return geometry.dims; }
    Grid grid() const { return gridOf(geometry); }
};

/// How many voxels make up `length`, which is about a grid's spacing, along each axis: under 1 across thick slices.
/// Across a thin slab, which cannot shrink with the other axes, it is capped, or steps would leave the slab.
inline Vec3d voxelsPer(const Geometry& geometry, double length) {
    constexpr double most = 1.5;
    Vec3d voxels;
    for (int axis = 0; axis < geometry.dims; ++axis)
        voxels[axis] = std::min(length / geometry.spacing[axis], most);
    return voxels;
}

/// Both images at one level of detail.
struct Level {
    Scan fixed;
    Scan moving;
    double spacing = 1; ///< In world units. Windows, blurs and steps are multiples of it along every axis.

    Vec3d voxelsPerSpacing() const { return voxelsPer(fixed.geometry, spacing); }
};

/// scan(pose(x)) on `grid`, with the edge repeated.
Scan resampleScan(const Engine& engine, const Scan& scan, const Matx44d& pose, const Geometry& grid);

} // namespace cv::oclreg::detail
