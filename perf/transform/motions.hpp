// The transforms that are timed, for a grid of unit spacing.
#pragma once

#include "../filter/workload.hpp"

namespace opencv_test {

class Motions : public Filters {
public:
    using Motion = oclreg::Transform (*)(const oclreg::Geometry&);

    static oclreg::Transform turn(const oclreg::Geometry& grid) {
        return oclreg::Transform::euler(grid.dims, {0, 0, 0.25}, {}, grid.center());
    }

    static oclreg::Transform spline(const oclreg::Geometry& grid) {
        oclreg::Geometry nodes = grid;
        for (int axis = 0; axis < grid.dims; ++axis) {
            nodes.spacing[axis] = 16;
            nodes.size[axis] = grid.size[axis] / 16 + 4;
        }
        nodes.origin += grid.center() - nodes.center();
        const oclreg::Image coefficients(nodes, oclreg::PixelType::Float32, grid.dims);
        randn(coefficients.mat(oclreg::Access::Overwrite), Scalar::all(0), Scalar::all(2));
        return oclreg::Transform::bspline(coefficients);
    }

    static oclreg::Transform field(const oclreg::Geometry& grid) {
        return oclreg::Transform::field(oclreg::toField(spline(grid), grid));
    }
};

} // namespace opencv_test
