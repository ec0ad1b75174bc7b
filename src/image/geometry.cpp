#include "opencv2/oclreg/geometry.hpp"

#include <cmath>

namespace cv::oclreg {

Geometry::Geometry(Size size) : dims(2), size(size.width, size.height, 1) {}

Geometry::Geometry(const Vec3i& size) : dims(3), size(size) {}

size_t Geometry::total() const {
    return dims == 0 ? 0 : static_cast<size_t>(size[0]) * size[1] * size[2];
}

Matx44d Geometry::indexToWorld() const {
    Matx44d matrix = Matx44d::eye();
    for (int row = 0; row < dims; ++row) {
        for (int axis = 0; axis < dims; ++axis)
            matrix(row, axis) = direction(row, axis) * spacing[axis];
        matrix(row, 3) = origin[row];
    }
    return matrix;
}

Matx44d Geometry::worldToIndex() const {
    // Inverting the direction alone keeps the result accurate for any unit of length.
    const Matx33d inverse = direction.inv();
    Matx44d matrix = Matx44d::eye();
    for (int axis = 0; axis < dims; ++axis)
        for (int column = 0; column < dims; ++column) {
            matrix(axis, column) = inverse(axis, column) / spacing[axis];
            matrix(axis, 3) -= matrix(axis, column) * origin[column];
        }
    return matrix;
}

Vec3d Geometry::center() const {
    const Vec4d world = indexToWorld() * Vec4d((size[0] - 1) / 2.0, (size[1] - 1) / 2.0, (size[2] - 1) / 2.0, 1);
    return {world[0], world[1], world[2]};
}

bool Geometry::matches(const Geometry& other, double tolerance) const {
    if (dims != other.dims || size != other.size)
        return false;
    const Matx44d difference = worldToIndex() * other.indexToWorld() - Matx44d::eye();
    for (int corner = 0; corner < 8; ++corner) {
        const Vec4d index((corner & 1) * size[0], (corner >> 1 & 1) * size[1], (corner >> 2) * size[2], 1);
        if (!(norm(difference * index, NORM_INF) <= tolerance))
            return false;
    }
    return true;
}

void Geometry::validate() const {
    if (dims != 2 && dims != 3)
        CV_Error_(Error::StsBadArg, ("a grid has 2 or 3 dimensions, not %d", dims));
    for (int axis = 0; axis < dims; ++axis) {
        const char name = "xyz"[axis];
        if (size[axis] < 1)
            CV_Error_(Error::StsBadSize, ("the size along %c is %d, but must be positive", name, size[axis]));
        if (!(spacing[axis] > 0) || !std::isfinite(spacing[axis]))
            CV_Error_(Error::StsBadArg, ("the spacing along %c is %g, but must be positive", name, spacing[axis]));
        if (!std::isfinite(origin[axis]))
            CV_Error_(Error::StsBadArg, ("the origin's %c is not finite", name));
    }
    const bool planar = size[2] == 1 && direction(2, 2) == 1 && direction(0, 2) == 0 && direction(1, 2) == 0 &&
                        direction(2, 0) == 0 && direction(2, 1) == 0;
    if (dims == 2 && !planar)
        CV_Error(Error::StsBadArg, "a 2D grid has one slice, and the identity's third row and column in its direction");
    const double volume = std::abs(determinant(direction));
    if (!(volume > 1e-6) || !std::isfinite(volume))
        CV_Error(Error::StsBadArg, "the direction matrix is singular or not finite");
}

} // namespace cv::oclreg
