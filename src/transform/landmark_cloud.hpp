// Landmarks in a space of their own, where fits are well conditioned.
#pragma once

#include "opencv2/oclreg/transform.hpp"

#include <cmath>

namespace cv::oclreg::detail {

// A direction in which landmarks spread less than this, relative to the widest, counts as missing.
constexpr double FLAT = 1e-9;

/// Landmarks about their mean, in units of their root mean square distance from it.
struct Cloud {
    Cloud(int dims, const std::vector<Vec3d>& landmarks)
        : points(Mat(landmarks).reshape(1, static_cast<int>(landmarks.size())).colRange(0, dims).clone()) {
        if (!checkRange(points))
            CV_Error(Error::StsBadArg, "a landmark is not finite");
        for (int axis = 0; axis < dims; ++axis) {
            center[axis] = mean(points.col(axis))[0];
            points.col(axis) -= center[axis];
        }
        const double spread = norm(points) / std::sqrt(points.rows);
        radius = spread > FLAT * FLAT * norm(center) ? spread : 1;
        points /= radius;
    }

    void requireSpan(int directions, const char* which) const {
        Mat1d widths;
        SVD::compute(points, widths, SVD::NO_UV);
        const char* const shapes[] = {"at one point", "on one line", "in one plane"};
        if (!(widths(directions - 1) > FLAT * std::sqrt(points.rows)))
            CV_Error_(Error::StsBadArg,
                      ("the %s landmarks lie %s, which leaves the transform open", which, shapes[directions - 1]));
    }

    Mat1d points;
    Vec3d center;
    double radius;
};

inline void requirePairs(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving, int least) {
    if (dims != 2 && dims != 3)
        CV_Error_(Error::StsBadArg, ("landmarks have 2 or 3 dimensions, not %d", dims));
    if (fixed.size() != moving.size())
        CV_Error_(Error::StsUnmatchedSizes,
                  ("there are %zu fixed landmarks but %zu moving ones", fixed.size(), moving.size()));
    if (fixed.size() < static_cast<size_t>(least))
        CV_Error_(Error::StsBadArg, ("this fit needs at least %d landmark pairs, not %zu", least, fixed.size()));
}

/// The transform that acts between the clouds' own spaces as `linear`, with the means on each other.
inline Transform betweenClouds(const Cloud& from, const Cloud& to, const Mat1d& linear, const Vec3d& shift = {}) {
    Matx33d matrix = Matx33d::eye();
    for (int k = 0; k < linear.rows * linear.cols; ++k)
        matrix(k / linear.cols, k % linear.cols) = linear(k / linear.cols, k % linear.cols) * to.radius / from.radius;
    return Transform::affine(linear.cols, matrix, to.center - from.center + shift * to.radius, from.center);
}

} // namespace cv::oclreg::detail
