// Python's values as the library's, and back. All of these need the GIL. `what` names the argument in errors.
#pragma once

#include "types.hpp"

namespace cv::oclreg::python {

/// A function of oclreg/_convert.py.
nb::object converter(const char* name);

/// Casts to a Python object that the stub calls `Hinted`.
template <class Hinted, class Value>
Hinted hinted(Value&& value) {
    return nb::borrow<Hinted>(nb::cast(std::forward<Value>(value)));
}

/// The first `count` of `values`.
template <class Hinted, class Values>
Hinted tupleOf(const Values& values, int count) {
    nb::list items;
    for (int k = 0; k < count; ++k)
        items.append(values[k]);
    return hinted<Hinted>(nb::tuple(items));
}

/// The operating system's bytes for a path. None gives an empty string.
String asPath(nb::handle path);
inline String asPath(const std::optional<Path>& path) {
    return path ? asPath(nb::handle(*path)) : String();
}
/// Text that may hold such bytes.
nb::str textOf(const String& bytes);

/// A number or a flat sequence of them.
std::vector<double> asNumbers(nb::handle numbers, const char* what);
/// A number for all of `dims` axes or one for each. Other axes get `rest`, and so do all if it is None.
Vec3d asVector(nb::handle numbers, int dims, double rest, const char* what);
inline Vec3d asVector(const std::optional<Numbers>& numbers, int dims, double rest, const char* what) {
    return asVector(numbers ? nb::handle(*numbers) : nb::handle(nb::none()), dims, rest, what);
}
/// As asVector(), for whole numbers that default to 1.
Vec3i asCounts(nb::handle numbers, int dims, const char* what);
/// A 2D array.
Mat1d asMatrix(nb::handle values, const char* what);

/// Points with the shape that they came in, whose last axis holds `dims` coordinates.
struct Points {
    std::vector<Vec3d> values;
    std::vector<size_t> leadingShape;
    int dims = 0;
};
/// `dims` may be 0, for either.
Points asPoints(nb::handle points, int dims, const char* what);
Array arrayOf(const Points& points);

/// A NumPy array over the memory of a continuous matrix, which it keeps alive.
Array arrayOver(const Mat& values, const std::vector<size_t>& shape, PixelType type, bool writable = true);
/// A copy of a 2D matrix.
Array arrayOf(const Mat1d& matrix);
/// A homogeneous matrix without the third row and column, if `dims` is 2.
Array arrayOf(const Matx44d& matrix, int dims);

/// The memory of a NumPy array, which stays alive as long as any of its matrices does.
struct Pixels {
    /// Copies only an array that is not contiguous, aligned and in the machine's byte order, or if it is told to.
    explicit Pixels(nb::handle values, bool copy = false);
    /// The memory as a matrix. Its last copy may be dropped on any thread, which then waits for the GIL.
    Mat matrix(const std::vector<int>& sizes, int channels) const;

    std::vector<int> shape;
    PixelType type = PixelType::UInt8;
    nb::object lender; ///< The caller's array if this is its own memory, and otherwise None.

private:
    std::shared_ptr<void> memory_;
};

PixelType asPixelType(nb::handle dtype);

/// An Image, an array, a SimpleITK or nibabel image, or a path, as a Python Image.
nb::object asImageObject(nb::handle image);
/// The same, but a plain array has no geometry of its own, so it must have the size of `grid` and lies on that.
nb::object asImageObjectOn(nb::handle image, const Geometry& grid, const char* what);
/// Its pixels. If they are a NumPy array's, which may have changed, their copies on devices are dropped.
Image asImage(nb::handle image);
inline Image asImage(const std::optional<ImageLike>& image) {
    return image ? asImage(nb::handle(*image)) : Image();
}
/// For pixels that must not change later: it copies those of a NumPy array.
Image ownedImage(nb::handle image);
inline std::optional<Image> unlessEmpty(const Image& image) {
    return image.empty() ? std::nullopt : std::optional(image);
}
/// The NumPy array whose memory a Python Image borrows, or None.
nb::object lenderOf(nb::handle image);
/// The file that a Python Image was read from.
std::optional<std::filesystem::path> pathOf(nb::handle image);

/// A Geometry, or that of an image.
Geometry asGeometry(nb::handle grid);
/// The geometry of this size, in the order x, y, z.
Geometry makeGeometry(const std::vector<int>& size, const std::optional<Numbers>& spacing,
                      const std::optional<Numbers>& origin, const std::optional<ArrayLike>& direction);

/// A registration's result, with the files that saving it must not overwrite.
struct Result : RegistrationResult {
    /// Only these know whether they borrow an array, so they stand in for `fixed` and `moving`.
    ImageHandle fixedObject, movingObject;
    /// None, or those of the fixed and the moving image and then any others. An image may have no file.
    std::vector<std::optional<std::filesystem::path>> inputs;
};

} // namespace cv::oclreg::python
