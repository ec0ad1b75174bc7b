#include "module.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {

Array directionOf(const Geometry& grid) {
    return arrayOf(Mat1d(grid.direction)(Rect(0, 0, grid.dims, grid.dims)));
}

/// The arguments of the constructor.
nb::tuple fieldsOf(const Geometry& grid) {
    nb::list rows;
    for (int row = 0; row < grid.dims; ++row)
        rows.append(tupleOf<FloatTuple>(grid.direction.row(row).val, grid.dims));
    return nb::make_tuple(tupleOf<IntTuple>(grid.size, grid.dims), tupleOf<FloatTuple>(grid.spacing, grid.dims),
                          tupleOf<FloatTuple>(grid.origin, grid.dims), nb::tuple(rows));
}

std::vector<int> asSize(nb::handle size) {
    const int dims = static_cast<int>(asNumbers(size, "size").size());
    if (dims != 2 && dims != 3)
        refuse(format("size needs 2 or 3 numbers, but has %d", dims));
    const Vec3i counts = asCounts(size, dims, "size");
    return {counts.val, counts.val + dims};
}

template <class Hinted>
Hinted givenOr(const std::optional<Hinted>& given, nb::handle otherwise) {
    return given ? *given : nb::borrow<Hinted>(otherwise);
}

Geometry replaced(const Geometry& self, const std::optional<Integers>& size, const std::optional<Numbers>& spacing,
                  const std::optional<Numbers>& origin, const std::optional<ArrayLike>& direction) {
    const nb::tuple old = fieldsOf(self);
    return makeGeometry(asSize(givenOr(size, old[0])), givenOr(spacing, old[1]), givenOr(origin, old[2]),
                        givenOr(direction, old[3]));
}

nb::str describe(const Geometry& self) {
    const nb::tuple fields = fieldsOf(self);
    const bool turned = self.direction != Matx33d::eye();
    return nb::str(turned ? "oclreg.Geometry({}, spacing={}, origin={}, direction={})"
                          : "oclreg.Geometry({}, spacing={}, origin={})")
        .format(*fields);
}

} // namespace

Geometry makeGeometry(const std::vector<int>& size, const std::optional<Numbers>& spacing,
                      const std::optional<Numbers>& origin, const std::optional<ArrayLike>& direction) {
    Geometry grid;
    grid.dims = static_cast<int>(size.size());
    std::copy(size.begin(), size.end(), grid.size.val);
    grid.spacing = asVector(spacing, grid.dims, 1, "spacing");
    grid.origin = asVector(origin, grid.dims, 0, "origin");
    if (direction) {
        const Mat1d matrix = asMatrix(*direction, "direction");
        if (matrix.size() != Size(grid.dims, grid.dims))
            refuse(format("direction must be %d x %d, but is %d x %d", grid.dims, grid.dims, matrix.rows, matrix.cols));
        matrix.copyTo(Mat1d(3, 3, grid.direction.val)(Rect({}, matrix.size())));
    }
    grid.validate();
    return grid;
}

Geometry asGeometry(nb::handle grid) {
    if (nb::isinstance<nb::tuple>(grid))
        refuse("a grid is a Geometry or an image; for a size in x, y and z, pass oclreg.Geometry(size)");
    return nb::isinstance<Geometry>(grid) ? nb::cast<Geometry>(grid) : nb::cast<Image>(asImageObject(grid)).geometry();
}

void bindGeometry(nb::module_& module) {
    nb::class_<Geometry>(module, "Geometry",
                         "A 2D or 3D grid of voxel centres in LPS millimetres, as in ITK. It never changes.\n\n"
                         "world = origin + direction @ (spacing * index), all in the order x, y, z.")
        .def(
            "__init__",
            [](Geometry* self, const Integers& size, const std::optional<Numbers>& spacing,
               const std::optional<Numbers>& origin, const std::optional<ArrayLike>& direction) {
                new (self) Geometry(makeGeometry(asSize(size), spacing, origin, direction));
            },
            "size"_a, "spacing"_a = nb::none(), "origin"_a = nb::none(), "direction"_a = nb::none())
        .def_ro("dims", &Geometry::dims)
        .def_prop_ro(
            "size", [](const Geometry& self) { return tupleOf<IntTuple>(self.size, self.dims); },
            "Voxels along x, y and z.")
        .def_prop_ro(
            "shape",
            [](const Geometry& self) {
                return tupleOf<IntTuple>(std::make_reverse_iterator(self.size.val + self.dims), self.dims);
            },
            "The size in NumPy's order: z, y, x.")
        .def_prop_ro("spacing", [](const Geometry& self) { return tupleOf<FloatTuple>(self.spacing, self.dims); })
        .def_prop_ro(
            "origin", [](const Geometry& self) { return tupleOf<FloatTuple>(self.origin, self.dims); },
            "The centre of the first voxel.")
        .def_prop_ro("direction", directionOf, "Column k is the direction of index axis k.")
        .def_prop_ro(
            "center", [](const Geometry& self) { return tupleOf<FloatTuple>(self.center(), self.dims); },
            "The middle of the grid.")
        .def_prop_ro(
            "index_to_world", [](const Geometry& self) { return arrayOf(self.indexToWorld(), self.dims); },
            "The homogeneous matrix, 3 x 3 or 4 x 4.")
        .def_prop_ro("world_to_index", [](const Geometry& self) { return arrayOf(self.worldToIndex(), self.dims); })
        .def("matches", &Geometry::matches, "other"_a, "tolerance"_a = 1e-3,
             "Whether both have one size, and all voxels lie within `tolerance` voxels of each other.")
        .def("replace", replaced, nb::kw_only(), "size"_a = nb::none(), "spacing"_a = nb::none(),
             "origin"_a = nb::none(), "direction"_a = nb::none(), "A copy with these changes.")
        .def(
            "__eq__", [](const Geometry& self, const Geometry& other) { return fieldsOf(self).equal(fieldsOf(other)); },
            nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
        .def("__hash__", [](const Geometry& self) { return nb::hash(fieldsOf(self)); })
        .def("__reduce__",
             [](const Geometry& self) { return hinted<State>(nb::make_tuple(nb::type<Geometry>(), fieldsOf(self))); })
        .def("__repr__", describe);
}

} // namespace cv::oclreg::python
