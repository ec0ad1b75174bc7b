// Points and 4 x 4 matrices on the host.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

inline Vec3d applyMatrix(const Matx44d& matrix, const Vec3d& point) {
    const Vec4d mapped = matrix * Vec4d(point[0], point[1], point[2], 1);
    return Vec3d(mapped[0], mapped[1], mapped[2]) / mapped[3];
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

} // namespace cv::oclreg::detail
