// Keeps a displacement field invertible.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

struct Jacobians {
    double leastCorner; ///< The least determinant at any corner of any cell.
    Vec2d range;        ///< Of the determinants at the voxels, by central differences.

    bool foldFree() const { return leastCorner > 0.01; }
};

CV_EXPORTS Jacobians measureJacobians(const Engine& engine, const Geometry& grid, const Buffer& field);

/// Blurs the field once, only where it comes close to folding.
void easeFolds(const Engine& engine, const Geometry& grid, Buffer& field);

/// Eases the field until it is fold-free. That always ends: if local blurring does not do, the whole field shrinks.
CV_EXPORTS Jacobians removeFolds(const Engine& engine, const Geometry& grid, Buffer& field);

} // namespace cv::oclreg::detail
