// What the dense solver optimises: displacements at nodes, with linear or cubic interpolation between them.
#pragma once

#include "opencv2/oclreg/transform.hpp"
#include "registration/fields.hpp"

namespace cv::oclreg::detail {

/// The deformation of the fixed space that goes before the linear transform. It has no folds.
struct Deformation {
    Transform transform;
    Vec2d jacobianRange;
};

class DeformationModel {
public:
    /// `grid` is the fixed image's. Cubic nodes are the coefficients of a B-spline.
    DeformationModel(const Engine& engine, const Geometry& grid, bool cubic)
        : engine_(engine), grid_(grid), cubic_(cubic) {}

    bool cubic() const { return cubic_; }
    /// Nodes about `spacing` apart that can deform `voxels`.
    Geometry nodesFor(const Geometry& voxels, double spacing) const;
    /// The displacements at `voxels`.
    Field evaluate(const Field& nodes, const Geometry& voxels) const;
    Deformation finish(Field nodes) const;

private:
    Engine engine_;
    Geometry grid_;
    bool cubic_;
};

} // namespace cv::oclreg::detail
