#include "values.hpp"

#include "calls.hpp"
#include "transform/homogeneous.hpp"

#include <nanobind/ndarray.h>

namespace cv::oclreg::python {
namespace {

using Code = nb::dlpack::dtype_code;
using Doubles = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

constexpr int pixelTypeCount = static_cast<int>(PixelType::UInt64) + 1;

nb::dlpack::dtype elementOf(PixelType type) {
    const char initial = nameOf(type)[0];
    const Code code = initial == 'f' ? Code::Float : initial == 'u' ? Code::UInt : Code::Int;
    return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * sizeOf(type)), 1};
}

template <class Test>
PixelType findPixelType(const Test& test) {
    int value = 0;
    while (value < pixelTypeCount && !test(static_cast<PixelType>(value)))
        ++value;
    CV_Assert(value < pixelTypeCount);
    return static_cast<PixelType>(value);
}

Doubles asDoubles(nb::handle values, const char* what) {
    const RunningCall call;
    return nb::cast<Doubles>(converter("doubles")(values, what));
}

} // namespace

nb::object converter(const char* name) {
    static const nb::handle module = nb::module_::import_("oclreg._convert").release();
    return module.attr(name);
}

String asPath(nb::handle path) {
    std::filesystem::path result;
    if (!path.is_none() && (!nb::try_cast(path, result) || result.empty()))
        refuse(std::string(nb::repr(path).c_str()) + " is not a path");
    return result.string();
}

nb::str textOf(const String& bytes) {
    return nb::steal<nb::str>(PyUnicode_DecodeFSDefaultAndSize(bytes.data(), static_cast<Py_ssize_t>(bytes.size())));
}

std::vector<double> asNumbers(nb::handle numbers, const char* what) {
    const Doubles values = asDoubles(numbers, what);
    if (values.ndim() > 1)
        refuse(format("%s must be a number or a flat sequence of numbers", what));
    return {values.data(), values.data() + values.size()};
}

Vec3d asVector(nb::handle numbers, int dims, double rest, const char* what) {
    Vec3d vector = Vec3d::all(rest);
    if (numbers.is_none())
        return vector;
    const std::vector<double> values = asNumbers(numbers, what);
    if (values.size() != 1 && values.size() != static_cast<size_t>(dims))
        refuse(format("%s needs 1 or %d numbers, but has %zu", what, dims, values.size()));
    for (int axis = 0; axis < dims; ++axis)
        vector[axis] = values[axis % values.size()];
    return vector;
}

Vec3i asCounts(nb::handle numbers, int dims, const char* what) {
    const Vec3d values = asVector(numbers, dims, 1, what);
    if (Vec3d(Vec3i(values)) != values)
        refuse(format("%s must be whole numbers below 2^31", what));
    return values;
}

Mat1d asMatrix(nb::handle values, const char* what) {
    const Doubles matrix = asDoubles(values, what);
    if (matrix.ndim() != 2)
        refuse(format("%s needs 2 axes, but has %zu", what, matrix.ndim()));
    return Mat1d(static_cast<int>(matrix.shape(0)), static_cast<int>(matrix.shape(1)),
                 const_cast<double*>(matrix.data()))
        .clone();
}

Points asPoints(nb::handle points, int dims, const char* what) {
    const Doubles array = asDoubles(points, what);
    const size_t given = array.ndim() == 0 ? 1 : array.shape(array.ndim() - 1);
    if (dims == 0 ? given != 2 && given != 3 : given != static_cast<size_t>(dims))
        refuse(format("%s need %s coordinates along their last axis, but have %zu", what,
                      dims == 0 ? "2 or 3" : std::to_string(dims).c_str(), given));
    Points result{std::vector<Vec3d>(array.size() / given),
                  {array.shape_ptr(), array.shape_ptr() + array.ndim() - 1},
                  static_cast<int>(given)};
    for (size_t k = 0; k < result.values.size(); ++k)
        std::copy_n(array.data() + k * given, given, result.values[k].val);
    return result;
}

Array arrayOf(const Points& points) {
    // An empty matrix has no memory to point to.
    Mat1d rows(std::max(static_cast<int>(points.values.size()), 1), points.dims);
    for (size_t k = 0; k < points.values.size(); ++k)
        std::copy_n(points.values[k].val, points.dims, rows[static_cast<int>(k)]);
    std::vector<size_t> shape = points.leadingShape;
    shape.push_back(points.dims);
    return arrayOver(rows, shape, PixelType::Float64);
}

Array arrayOver(const Mat& values, const std::vector<size_t>& shape, PixelType type, bool writable) {
    const nb::capsule owner(new Mat(values), [](void* held) noexcept { delete static_cast<Mat*>(held); });
    if (writable)
        return hinted<Array>(
            nb::ndarray<nb::numpy>(values.data, shape.size(), shape.data(), owner, nullptr, elementOf(type)));
    return hinted<Array>(
        nb::ndarray<nb::numpy, nb::ro>(values.data, shape.size(), shape.data(), owner, nullptr, elementOf(type)));
}

Array arrayOf(const Mat1d& matrix) {
    return arrayOver(matrix.clone(), {matrix.size.p, matrix.size.p + 2}, PixelType::Float64);
}

Array arrayOf(const Matx44d& matrix, int dims) {
    return arrayOf(dims == 2 ? Mat1d(detail::planarMatrix(matrix)) : Mat1d(matrix));
}

Pixels::Pixels(nb::handle values, bool copy) {
    using Memory = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
    const RunningCall call;
    const nb::object converted = converter("pixels")(values, copy);
    const auto memory = std::make_shared<Memory>(nb::cast<Memory>(converted[0], false));
    lender = converted[1];
    type = findPixelType([&](PixelType candidate) { return elementOf(candidate) == memory->dtype(); });
    shape.assign(memory->shape_ptr(), memory->shape_ptr() + memory->ndim());
    memory_ = {memory, const_cast<void*>(memory->data())};
}

Mat Pixels::matrix(const std::vector<int>& sizes, int channels) const {
    Mat m(sizes, CV_MAKETYPE(storageDepth(type), channels), memory_.get());
    m.u = new UMatData(Mat::getStdAllocator());
    m.u->flags = UMatData::USER_ALLOCATED;
    m.u->data = m.u->origdata = m.data;
    m.u->size = m.total() * m.elemSize();
    m.u->allocatorContext = memory_;
    m.addref();
    return m;
}

PixelType asPixelType(nb::handle dtype) {
    const auto name = nb::cast<std::string>(converter("pixel_type")(dtype));
    return findPixelType([&](PixelType candidate) { return nameOf(candidate) == name; });
}

} // namespace cv::oclreg::python
