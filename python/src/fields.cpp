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
    using Fields = std::tuple<Transform, std::optional<Image>, double, double>;
    nb::class_<Inversion>(module, "Inversion", "An inverse S of a transform T, and how good it is.")
        .def_ro("transform", &Inversion::transform)
        .def_prop_ro(
            "residuals", [](const Inversion& self) { return unlessEmpty(self.residuals); },
            "|T(S(y)) - y| at each voxel, in world units. None for an exact inverse.")
        .def_ro("max_residual", &Inversion::maxResidual, "Large if no point maps to some voxel.")
        .def_ro("mean_residual", &Inversion::meanResidual)
        .def("__getstate__",
             [](const Inversion& self) {
                 return Fields{self.transform, unlessEmpty(self.residuals), self.maxResidual, self.meanResidual};
             })
        .def("__setstate__",
             [](Inversion* self, const Fields& state) {
                 const auto& [transform, residuals, greatest, mean] = state;
                 new (self) Inversion{transform, residuals.value_or(Image()), greatest, mean};
             })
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
