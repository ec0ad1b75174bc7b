// What is computed from a transform on a grid.
#include "calls.hpp"
#include "module.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {

template <auto compute>
auto onGrid(const Transform& transform, const GridLike& grid, const Device& device) {
    const Geometry geometry = asGeometry(grid);
    return onDevice(device, [&](const String& name) { return compute(transform, geometry, name); });
}

} // namespace

void bindFields(nb::module_& module) {
    nb::class_<Inversion>(module, "Inversion", "An inverse S of a transform T, and how good it is.")
        .def_ro("transform", &Inversion::transform)
        .def_prop_ro(
            "residuals",
            [](const Inversion& self) { return self.residuals.empty() ? std::nullopt : std::optional(self.residuals); },
            "|T(S(y)) - y| at each voxel, in world units. None for an exact inverse.")
        .def_ro("max_residual", &Inversion::maxResidual, "Large if no point maps to some voxel.")
        .def_ro("mean_residual", &Inversion::meanResidual)
        .def("__repr__", [](const Inversion& self) {
            return format("<oclreg.Inversion with residuals of %.3g on average and %.3g at most>", self.meanResidual,
                          self.maxResidual);
        });
    const auto define = [&](const char* name, auto function, const char* help) {
        module.def(name, function, "transform"_a, "grid"_a, nb::kw_only(), deviceArgument(), help);
    };
    define("to_field", onGrid<toField>, "The displacements T(x) - x at the voxels of `grid`.");
    define("jacobian_determinant", onGrid<jacobianDeterminant>, "The determinant of dT/dx at the voxels of `grid`.");
    define("jacobian_matrices", onGrid<jacobianMatrices>, "dT/dx at the voxels of `grid`, row by row in the channels.");
    define("invert", onGrid<invert>,
           "Inverts a linear transform exactly, and any other as a field on `grid`, which is in the moving space.");
}

} // namespace cv::oclreg::python
