// Points and 4 x 4 matrices on the host.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg::detail {

inline Vec3d applyMatrix(const Matx44d& matrix, const Vec3d& point) {
    const Vec4d mapped = matrix * Vec4d(point[0], point[1], point[2], 1);
    return Vec3d(mapped[0], mapped[1], mapped[2]) / mapped[3];
}

/// The mapped points as kernels list them: all their x, then all their y and, in 3D, all their z.
inline std::vector<float> coordinatePlanes(const Matx44d& matrix, const std::vector<Vec3d>& points, int dims) {
    std::vector<float> planes(points.size() * dims);
    for (size_t k = 0; k < points.size(); ++k) {
        const Vec3f mapped = applyMatrix(matrix, points[k]);
        for (int axis = 0; axis < dims; ++axis)
            planes[axis * points.size() + k] = mapped[axis];
    }
    return planes;
}

inline bool isAffine(const Matx44d& matrix) {
    return matrix.row(3) == Matx14d(0, 0, 0, 1);
}

/// The 3 x 3 matrix of a 2D pose, which has its rows and columns at 0, 1 and 3.
inline Matx33d planarMatrix(const Matx44d& m) {
    return {m(0, 0), m(0, 1), m(0, 3), m(1, 0), m(1, 1), m(1, 3), m(3, 0), m(3, 1), m(3, 3)};
}

/// x -> to + linear (x - from)
inline Matx44d poseBetween(const Vec3d& from, const Matx33d& linear, const Vec3d& to) {
    const Vec3d shift = to - linear * from;
    Matx44d pose = Matx44d::eye();
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 4; ++column)
            pose(row, column) = column < 3 ? linear(row, column) : shift[row];
    return pose;
}

inline Matx44d shiftBy(const Vec3d& offset) {
    return poseBetween({}, Matx33d::eye(), offset);
}

/// What an affine matrix does to vectors.
inline Matx44d withoutShift(const Matx44d& matrix) {
    return poseBetween({}, matrix.get_minor<3, 3>(0, 0), {});
}

/// Of the unit quaternion (w, v).
inline Matx33d rotationOf(double w, const Vec3d& v) {
    const Matx33d cross(0, -v[2], v[1], v[2], 0, -v[0], -v[1], v[0], 0);
    return Matx33d::eye() + cross * (2 * w) + cross * cross * 2.0;
}

} // namespace cv::oclreg::detail
