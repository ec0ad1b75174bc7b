// Linear transforms: their constructors, products and inverses.
#include "transform/chain_plan.hpp"
#include "transform/homogeneous.hpp"
#include "transform/inverse_guesses.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclreg {
namespace {

using detail::isAffine;

constexpr int PLANAR_AXES[] = {0, 1, 3};

Matx33d turnAbout(int axis, double angle) {
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    Matx33d turn = Matx33d::eye();
    turn(a, a) = turn(b, b) = std::cos(angle);
    turn(b, a) = std::sin(angle);
    turn(a, b) = -turn(b, a);
    return turn;
}

Transform linearTransform(Transform::Kind kind, int dims, const Matx44d& matrix) {
    if (!checkRange(matrix))
        CV_Error(Error::StsBadArg, "the transform's matrix is not finite");
    auto impl = std::make_shared<Transform::Impl>();
    impl->kind = kind;
    impl->dims = dims;
    impl->matrix = matrix;
    return Transform(impl);
}

/// The 3 x 3 matrix of a homography, or the linear part of an affine transform.
Matx33d squareOf(const Matx44d& matrix) {
    return isAffine(matrix) ? matrix.get_minor<3, 3>(0, 0) : detail::planarMatrix(matrix);
}

/// Whether the determinant is more than the rounding error of its terms, a test that no scaling of an axis changes.
bool isInvertible(const Matx44d& matrix) {
    const Matx33d m = squareOf(matrix);
    double terms = 0;
    for (int k = 0; k < 3; ++k)
        terms += std::abs(m(0, k)) *
                 (std::abs(m(1, (k + 1) % 3) * m(2, (k + 2) % 3)) + std::abs(m(1, (k + 2) % 3) * m(2, (k + 1) % 3)));
    return std::abs(determinant(m)) > 1e-13 * terms;
}

Transform invertLinear(const Matx44d& matrix, int dims) {
    if (!isInvertible(matrix))
        CV_Error(Error::StsBadArg, "the transform's matrix is singular, so it has no inverse");
    return isAffine(matrix) ? Transform::affine(dims, detail::invertAffine(matrix))
                            : Transform::homography(squareOf(matrix).inv());
}

/// The affine fit to a field or a B-spline on a lattice within its edges. The identity if it is not finite there.
Matx44d nearestAffine(const Transform& transform) {
    constexpr int side = 6;
    const Geometry grid = transform.vectors().geometry();
    const double margin = transform.kind() == Transform::Kind::Field ? -0.5 : (transform.order() - 1) / 2.0;
    std::vector<Vec3d> points;
    for (int k = 0; k < side * side * (grid.dims == 3 ? side : 1); ++k) {
        Vec3d index;
        for (int axis = 0, rest = k; axis < grid.dims; ++axis, rest /= side)
            index[axis] = margin + (grid.size[axis] - 1 - 2 * margin) * (rest % side + 0.5) / side;
        points.push_back(detail::applyMatrix(grid.indexToWorld(), index));
    }
    const std::vector<Vec3d> mapped = transform.mapPoints(points);
    return checkRange(mapped) ? fitLandmarks(LandmarkModel::Affine, grid.dims, points, mapped).matrix()
                              : Matx44d::eye();
}

/// The matrix of a linear transform. Displacements count as their nearestAffine() if `fitted`, or else not at all.
Matx44d linearPart(const Transform& transform, bool fitted) {
    const Transform::Impl& impl = transform.impl();
    Matx44d matrix = fitted && !transform.vectors().empty() ? nearestAffine(transform) : impl.matrix;
    for (const Transform& part : impl.parts) {
        const Matx44d next = linearPart(part, fitted);
        if (impl.kind == Transform::Kind::Composition)
            matrix = next * matrix;
        else if (isAffine(next))
            matrix += next - Matx44d::eye();
    }
    return matrix;
}

} // namespace

Transform Transform::affine(int dims, const Matx44d& matrix) {
    if (dims != 2 && dims != 3)
        CV_Error_(Error::StsBadArg, ("a transform has 2 or 3 dimensions, not %d", dims));
    Matx44d kept = Matx44d::eye();
    for (int row = 0; row < dims; ++row) {
        for (int column = 0; column < dims; ++column)
            kept(row, column) = matrix(row, column);
        kept(row, 3) = matrix(row, 3);
    }
    return linearTransform(Kind::Affine, dims, kept);
}

Transform Transform::affine(int dims, const Matx33d& matrix, const Vec3d& translation, const Vec3d& center) {
    Matx44d full = Matx44d::eye();
    for (int row = 0; row < 3; ++row) {
        full(row, 3) = center[row] + translation[row];
        for (int column = 0; column < std::min(dims, 3); ++column) {
            full(row, column) = matrix(row, column);
            full(row, 3) -= matrix(row, column) * center[column];
        }
    }
    return affine(dims, full);
}

Transform Transform::translation(int dims, const Vec3d& offset) {
    return affine(dims, Matx33d::eye(), offset);
}

Transform Transform::euler(int dims, const Vec3d& angles, const Vec3d& translation, const Vec3d& center) {
    return similarity(dims, 1, angles, translation, center);
}

Transform Transform::similarity(int dims, double scale, const Vec3d& angles, const Vec3d& translation,
                                const Vec3d& center) {
    if (dims == 2 && (angles[0] != 0 || angles[1] != 0))
        CV_Error(Error::StsBadArg, "a 2D transform turns about z only: its angle is the third");
    const Matx33d turn = turnAbout(2, angles[2]) * turnAbout(0, angles[0]) * turnAbout(1, angles[1]);
    return affine(dims, scale * turn, translation, center);
}

Transform Transform::homography(const Matx33d& matrix) {
    if (matrix.row(2) == Matx13d::zeros())
        CV_Error(Error::StsBadArg, "the last row of the homography is zero");
    Matx44d full = Matx44d::eye();
    for (int k = 0; k < 9; ++k)
        full(PLANAR_AXES[k / 3], PLANAR_AXES[k % 3]) = matrix.val[k];
    return linearTransform(Kind::Homography, 2, full);
}

bool Transform::isLinear() const {
    // A sum of homographies is not a homography.
    const auto fits = [&](const Transform& part) {
        return part.isLinear() && (kind() != Kind::Sum || isAffine(linearPart(part, false)));
    };
    return impl_->vectors.empty() && std::all_of(impl_->parts.begin(), impl_->parts.end(), fits);
}

Matx44d Transform::matrix() const {
    if (!isLinear())
        CV_Error(Error::StsBadArg, "the transform is not linear, so it has no matrix");
    return linearPart(*this, false);
}

Transform Transform::inverse() const {
    if (!isLinear())
        CV_Error(Error::StsBadArg, "the transform is not linear: use invert() with a grid, or inverseMapPoints()");
    return dims() == 0 ? *this : invertLinear(matrix(), dims());
}

detail::InverseGuesses::InverseGuesses(const Transform& transform)
    : beyond(invertLinear(linearPart(transform, false), std::max(transform.dims(), 2))) {
    const Matx44d fitted = linearPart(transform, true);
    within = isInvertible(fitted) ? invertLinear(fitted, beyond.dims()) : beyond;
}

} // namespace cv::oclreg
