#include "calls.hpp"
#include "module.hpp"
#include "transform/transform_impl.hpp"
#include "values.hpp"

OCLREG_CHOICES(cv::oclreg::Transform::Kind, "affine", "homography", "bspline", "thin-plate", "field", "composition",
               "sum");
OCLREG_CHOICES(cv::oclreg::LandmarkModel, "translation", "rigid", "similarity", "affine", "homography", "thin-plate");

namespace cv::oclreg::python {
namespace {

Transform translationOf(const Numbers& offset) {
    const int dims = static_cast<int>(asNumbers(offset, "offset").size());
    if (dims != 2 && dims != 3)
        refuse(format("offset needs 2 or 3 numbers, but has %d", dims));
    return Transform::translation(dims, asVector(offset, dims, 0, "offset"));
}

Transform similarityOf(double scale, const Numbers& angles, const std::optional<Numbers>& translation,
                       const std::optional<Numbers>& center) {
    const std::vector<double> turns = asNumbers(angles, "angles");
    if (turns.size() != 1 && turns.size() != 3)
        refuse(format("there is one angle in 2D and three in 3D, not %zu", turns.size()));
    const int dims = turns.size() == 1 ? 2 : 3;
    return Transform::similarity(dims, scale, dims == 2 ? Vec3d(0, 0, turns[0]) : Vec3d(turns.data()),
                                 asVector(translation, dims, 0, "translation"), asVector(center, dims, 0, "center"));
}

Transform affineOf(const ArrayLike& matrix, const std::optional<Numbers>& translation,
                   const std::optional<Numbers>& center) {
    const Mat1d given = asMatrix(matrix, "matrix");
    const bool isHomogeneous = !translation && !center;
    const int dims = given.cols - (isHomogeneous ? 1 : 0);
    if ((dims != 2 && dims != 3) || (given.rows != dims && given.rows != given.cols))
        refuse(format("matrix is %d x %d, but must be 2 x 3, 3 x 3, 3 x 4 or 4 x 4, or else 2 x 2 or 3 x 3 with a "
                      "translation or a center",
                      given.rows, given.cols));
    if (given.rows > dims &&
        (norm(given.row(dims).colRange(0, dims)) > 1e-12 || std::abs(given(dims, dims) - 1) > 1e-12))
        refuse("the last row of a homogeneous matrix must be 0, ..., 0, 1. For a 3D linear part, give a translation "
               "or a center; for a perspective, use homography()");
    Matx33d linear = Matx33d::eye();
    given(Rect(0, 0, dims, dims)).copyTo(Mat1d(3, 3, linear.val)(Rect(0, 0, dims, dims)));
    Vec3d shift = asVector(translation, dims, 0, "translation");
    for (int row = 0; isHomogeneous && row < dims; ++row)
        shift[row] = given(row, dims);
    return Transform::affine(dims, linear, shift, asVector(center, dims, 0, "center"));
}

Transform homographyOf(const ArrayLike& matrix) {
    const Mat1d given = asMatrix(matrix, "matrix");
    if (given.size() != Size(3, 3))
        refuse(format("matrix is %d x %d, but must be 3 x 3", given.rows, given.cols));
    return Transform::homography(given);
}

Transform fitOf(const ArrayLike& fixed, const ArrayLike& moving, LandmarkModel model, double stiffness) {
    const Points from = asPoints(fixed, 0, "the fixed landmarks"),
                 to = asPoints(moving, from.dims, "the moving landmarks");
    if (model != LandmarkModel::ThinPlate && stiffness != 0)
        refuse("only a thin plate has a stiffness");
    return withoutGil([&] {
        return model == LandmarkModel::ThinPlate ? Transform::thinPlate(from.dims, from.values, to.values, stiffness)
                                                 : fitLandmarks(model, from.dims, from.values, to.values);
    });
}

Array mapOf(const Transform& self, const ArrayLike& points) {
    Points result = asPoints(points, self.dims(), "the points");
    result.values = withoutGil([&] { return self.mapPoints(result.values); });
    return arrayOf(result);
}

std::tuple<Array, Array> inverseMapOf(const Transform& self, const ArrayLike& points) {
    Points result = asPoints(points, self.dims(), "the points");
    std::vector<double> residuals;
    result.values = withoutGil([&] { return self.inverseMapPoints(result.values, residuals); });
    residuals.push_back(0); // An empty matrix has no memory to point to.
    return {arrayOf(result), arrayOver(Mat(residuals, true), result.leadingShape, PixelType::Float64)};
}

Array jacobianOf(const Transform& self, const Numbers& point) {
    const Points at = asPoints(point, self.dims(), "the points");
    if (at.values.size() != 1)
        refuse("jacobian() takes one point; see jacobian_matrices() for a grid");
    return arrayOf(Mat1d(self.jacobian(at.values[0]))(Rect(0, 0, at.dims, at.dims)));
}

/// The library's own state, so that a copy gives the same bits and a thin plate is not solved again.
State stateOf(const Transform& self) {
    const Transform::Impl& impl = self.impl();
    const auto points = [](const std::vector<Vec3d>& values) { return arrayOf(Points{values, {values.size()}, 3}); };
    return hinted<State>(nb::make_tuple(impl.kind, impl.dims, arrayOf(impl.matrix, 3), unlessEmpty(impl.vectors),
                                        impl.order, impl.parts, impl.nestedSums, points(impl.fixedLandmarks),
                                        points(impl.movingLandmarks)));
}

void restore(Transform* self, const State& state) {
    const auto impl = std::make_shared<Transform::Impl>();
    impl->kind = nb::cast<Transform::Kind>(state[0]);
    impl->dims = nb::cast<int>(state[1]);
    impl->matrix = asMatrix(state[2], "matrix");
    impl->vectors = nb::cast<std::optional<Image>>(state[3]).value_or(Image());
    impl->order = nb::cast<int>(state[4]);
    impl->parts = nb::cast<std::vector<Transform>>(state[5]);
    impl->nestedSums = nb::cast<int>(state[6]);
    impl->fixedLandmarks = asPoints(state[7], 3, "landmarks").values;
    impl->movingLandmarks = asPoints(state[8], 3, "landmarks").values;
    new (self) Transform(impl);
}

String summaryOf(const Transform& transform) {
    String text;
    for (const Transform& part : transform.parts())
        text += (text.empty() ? " of (" : ", ") + summaryOf(part);
    return nb::cast<String>(nb::cast(transform.kind())) + text + (text.empty() ? "" : ")");
}

void bindConstructors(nb::class_<Transform>& type) {
    type.def(nb::init<>(), "The identity, in any dimension.")
        .def_static("translation", translationOf, "offset"_a, "T(x) = x + offset.")
        .def_static(
            "euler",
            [](const Numbers& angles, const std::optional<Numbers>& translation, const std::optional<Numbers>& center) {
                return similarityOf(1, angles, translation, center);
            },
            "angles"_a, "translation"_a = nb::none(), "center"_a = nb::none(),
            "T(x) = R (x - center) + center + translation.\n\n"
            "One angle in radians makes it 2D. Three are about x, y and z, with R = Rz Rx Ry as in ITK.")
        .def_static("similarity", similarityOf, "scale"_a, "angles"_a, "translation"_a = nb::none(),
                    "center"_a = nb::none(), "As euler(), with R times `scale`.")
        .def_static("affine", affineOf, "matrix"_a, "translation"_a = nb::none(), "center"_a = nb::none(),
                    "From a homogeneous matrix, whose last row may be left out.\n\n"
                    "With a translation or a center, T(x) = matrix (x - center) + center + translation.")
        .def_static("homography", homographyOf, "matrix"_a, "The 2D projective mapping of (x, y, 1).")
        .def_static(
            "bspline", [](const ImageLike& nodes, int order) { return Transform::bspline(ownedImage(nodes), order); },
            "coefficients"_a, "order"_a = 3,
            "T(x) = x + a B-spline whose nodes are the voxels, with a channel for each world axis.")
        .def_static(
            "field", [](const ImageLike& field, int order) { return Transform::field(ownedImage(field), order); },
            "displacements"_a, "order"_a = 1,
            "T(x) = x + the displacements at x, with a channel for each world axis. Outside them, T(x) = x.")
        .def_static("from_landmarks", fitOf, "fixed"_a, "moving"_a, "model"_a, nb::kw_only(), "stiffness"_a = 0.0,
                    "The least-squares fit that takes the fixed points to the moving ones.\n\n"
                    "A thin plate meets them exactly, unless it has a positive `stiffness`.")
        .def_static("compose", &Transform::compose, "steps"_a, "Applies the steps to a point from first to last.")
        .def_static("sum", &Transform::sum, "terms"_a, "T(x) = x + the sum of the terms' displacements at x.");
}

} // namespace

void bindTransform(nb::module_& module) {
    nb::class_<Transform> type(
        module, "Transform",
        "A mapping from fixed to moving world points: result(x) = moving(T(x)). It never changes.");
    bindConstructors(type);
    type.def_prop_ro("kind", &Transform::kind)
        .def_prop_ro("dims", &Transform::dims, "2 or 3; 0 for the identity of any dimension.")
        .def_prop_ro("is_linear", &Transform::isLinear, "Whether one matrix describes it.")
        .def_prop_ro(
            "matrix", [](const Transform& self) { return arrayOf(self.matrix(), self.dims()); },
            "The homogeneous matrix of a linear transform: 3 x 3 in 2D, and otherwise 4 x 4.")
        .def_prop_ro(
            "vectors", [](const Transform& self) { return unlessEmpty(self.vectors()); },
            "The displacements of a field, or the coefficients of a B-spline.")
        .def_prop_ro("order", &Transform::order, "That of a B-spline or a field.")
        .def_prop_ro("parts", &Transform::parts, "The members of a composition or a sum.")
        .def("map", mapOf, "points"_a, "Maps fixed points, with x, y[, z] along the last axis, to moving ones.")
        .def("inverse_map", inverseMapOf, "points"_a,
             "The x with T(x) = y for each y, and the distances |T(x) - y|, which are large where there is none.")
        .def("jacobian", jacobianOf, "point"_a, "dT/dx at one point.")
        .def("inverse", &Transform::inverse, "The exact inverse of a linear transform. For others there is invert().")
        .def("__getstate__", stateOf)
        .def("__setstate__", restore)
        .def("__repr__", [](const Transform& self) {
            return self.dims() == 0 ? "<oclreg.Transform identity>"
                                    : format("<oclreg.Transform %dD %s>", self.dims(), summaryOf(self).c_str());
        });
}

} // namespace cv::oclreg::python
