// Points and 4 x 4 matrices on the host.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

inline Vec3d applyMatrix(const Matx44d& matrix, const Vec3d& point) {
    const Vec4d mapped = matrix * Vec4d(point[0], point[1], point[2], 1);
    return Vec3d(mapped[0], mapped[1], mapped[2]) / mapped[3];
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
