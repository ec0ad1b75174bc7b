#include "registration/deformation_model.hpp"

#include "registration/folds.hpp"
#include "registration/levels.hpp"
#include "transform/fields.hpp"

namespace cv::oclreg::detail {

Geometry DeformationModel::nodesFor(const Geometry& voxels, double spacing) const {
    if (!cubic_)
        return coarsened(voxels, spacing, 2);
    // A spline is zero where it lacks a node, so it has to cover the whole image with two to spare on each side.
    Geometry nodes = coarsened(grid_, spacing, 1);
    for (int axis = 0; axis < nodes.dims; ++axis) {
        nodes.size[axis] += 4;
        nodes.origin -= Vec3d(nodes.direction.col(axis).val) * (2 * nodes.spacing[axis]);
    }
    return nodes;
}

Field DeformationModel::evaluate(const Field& nodes, const Geometry& voxels) const {
    if (!cubic_)
        return refined(engine_, nodes, voxels);
    return imported(engine_, toField(engine_, Transform::bspline(exported(engine_, nodes)), voxels));
}

Deformation DeformationModel::finish(Field nodes) const {
    if (!cubic_) {
        Field field = refined(engine_, nodes, grid_);
        nodes = {};
        const Jacobians jacobians = removeFolds(engine_, grid_, field.planes);
        engine_.trim();
        return {Transform::field(exported(engine_, field)), jacobians.range};
    }
    // Nodes without folds all but ensure a spline without any. Blurring them ends at a mere shift.
    for (;;) {
        const Jacobians jacobians = measureJacobians(engine_, grid_, evaluate(nodes, grid_).planes);
        if (jacobians.foldFree())
            return {Transform::bspline(exported(engine_, nodes)), jacobians.range};
        nodes.planes = blurPlanes(engine_, nodes.grid, nodes.planes, grid_.dims, gaussianTaps(Vec3d::all(0.5), 2));
    }
}

} // namespace cv::oclreg::detail
