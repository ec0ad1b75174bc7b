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

/// Both images at one level of detail.
struct Level {
    Scan fixed;
    Scan moving;
    double spacing = 1; ///< In world units. Windows, blurs and steps are multiples of it along every axis.

    /// How many of the fixed image's voxels make up `spacing`: under 1 across thick slices.
    Vec3d voxelsPerSpacing() const {
        Vec3d voxels;
        for (int axis = 0; axis < fixed.dims(); ++axis)
            voxels[axis] = spacing / fixed.geometry.spacing[axis];
        return voxels;
    }
};

/// scan(pose(x)) on `grid`, with the edge repeated.
Scan resampleScan(const Engine& engine, const Scan& scan, const Matx44d& pose, const Geometry& grid);

} // namespace cv::oclreg::detail
