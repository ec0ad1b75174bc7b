// Displacement fields as the solvers hold them: a plane for each axis, in voxels of their own grid.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

struct Field {
    Geometry grid;
    Buffer planes;
};

Field zeroField(const Engine& engine, const Geometry& grid);

/// The same displacements on another grid with the same axes.
Field refined(const Engine& engine, const Field& field, const Geometry& grid);

/// A gradient by displacements, averaged onto a coarser grid with the same axes.
Field pooledGradient(const Engine& engine, Field gradient, const Geometry& grid);

/// World vectors, as a Transform takes them.
Image exported(const Engine& engine, const Field& field);
Field imported(const Engine& engine, const Image& vectors);

} // namespace cv::oclreg::detail
