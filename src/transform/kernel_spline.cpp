#include "transform/kernel_spline.hpp"

#include "transform/transform_impl.hpp"

namespace cv::oclreg {
namespace detail {
namespace {

using KernelKind = SplineKernel::Kind;

// The system is dense: cubic in time and square in memory.
constexpr size_t MOST_KERNEL_ROWS = 5000;

/// The factor on the identity in an elastic kernel.
double diagonalOf(const SplineKernel& kernel) {
    if (kernel.kind == KernelKind::ElasticBody)
        return 12 * (1 - kernel.poissonRatio) - 1;
    return kernel.kind == KernelKind::ElasticBodyReciprocal ? 8 * (1 - kernel.poissonRatio) - 1 : 1;
}

double couplingOf(const SplineKernel& kernel) {
    if (kernel.kind < KernelKind::ElasticBody)
        return 0;
    if (!(kernel.poissonRatio >= -1 && kernel.poissonRatio <= 0.5))
        CV_Error_(Error::StsOutOfRange, ("Poisson's ratio is from -1 to 0.5, not %g", kernel.poissonRatio));
    return (kernel.kind == KernelKind::ElasticBody ? 3 : 1) / diagonalOf(kernel);
}

const std::vector<Vec3d>& checkedLandmarks(int dims, const std::vector<Vec3d>& fixed, const SplineKernel& kernel) {
    requirePairs(dims, fixed, fixed, dims + 1);
    if (dims == 2 && kernel.kind != KernelKind::ThinPlate)
        CV_Error(Error::StsBadArg, "the only kernel in 2D is the thin plate");
    if (const size_t most = MOST_KERNEL_ROWS / (couplingOf(kernel) == 0 ? 1 : 3); fixed.size() > most)
        CV_Error_(Error::StsOutOfRange, ("this spline takes at most %zu landmarks, not %zu", most, fixed.size()));
    if (!std::isfinite(kernel.stiffness))
        CV_Error(Error::StsBadArg, "the stiffness is not finite");
    return fixed;
}

} // namespace

KernelSpline::KernelSpline(int dims, const std::vector<Vec3d>& fixed, const SplineKernel& kernel)
    : cloud(dims, checkedLandmarks(dims, fixed, kernel)),
      cubic(kernel.kind == KernelKind::Volume || kernel.kind == KernelKind::ElasticBody), coupling(couplingOf(kernel)),
      dims_(dims), fixed_(fixed) {
    cloud.requireSpan(dims, "fixed");
    // The kernel r is conditionally negative definite, so smoothing takes the other sign there.
    const double power = dims == 2 ? 2 : cubic ? 3 : 1;
    diagonal_ = (power == 1 ? -1 : 1) * kernel.stiffness / diagonalOf(kernel) / std::pow(cloud.radius, power);
    for (int a = 0; a < cloud.points.rows && diagonal_ == 0; ++a)
        for (int b = 0; b < a; ++b)
            if (normL2Sqr<double, double>(cloud.points[a], cloud.points[b], dims) < FLAT * FLAT)
                CV_Error_(Error::StsBadArg, ("fixed landmarks %d and %d are the same point", b, a));
}

Mat1d KernelSpline::basisOf(const Mat1d& points) const {
    const int count = cloud.points.rows, side = block();
    Mat1d basis(side * points.rows, side * (count + dims_ + 1));
    for (int a = 0; a < points.rows; ++a)
        for (int b = 0; b <= count + dims_; ++b) {
            Vec3d away;
            for (int axis = 0; axis < dims_ && b < count; ++axis)
                away[axis] = points(a, axis) - cloud.points(b, axis);
            const double square = away.dot(away) + DBL_MIN;
            double value = b < count + dims_ && b >= count ? points(a, b - count) : 1;
            if (b < count)
                value = dims_ == 2 ? 0.5 * square * std::log(square) : std::sqrt(square) * (cubic ? square : 1);
            for (int i = 0; i < side; ++i)
                for (int j = 0; j < side; ++j)
                    basis(side * a + i, side * b + j) =
                        value * ((i == j ? 1 : 0) - coupling * away[i] * away[j] / square);
        }
    return basis;
}

/// The system is [K + stiffness I, P; P', 0], where a row of P is a landmark and a 1.
Mat1d KernelSpline::solved(const Mat1d& displacements) const {
    Mat1d system = basisOf(cloud.points), sides = displacements.clone(), solution;
    const int rows = system.rows, affine = system.cols - rows;
    system.diag() += diagonal_;
    system.resize(system.cols, Scalar_<double>());
    sides.resize(system.cols, Scalar_<double>());
    transpose(system(Rect(rows, 0, affine, rows)), system(Rect(0, rows, rows, affine)));
    if (!solve(system, sides, solution))
        CV_Error(Error::StsBadArg, "the landmarks do not determine a spline");
    return solution;
}

Mat1d KernelSpline::byComponent(const Mat1d& blocks) const {
    const int copies = dims_ / block();
    Mat1d all = Mat1d::zeros(blocks.size() * copies);
    for (int row = 0; row < all.rows; ++row)
        for (int column = 0; column < blocks.cols; ++column)
            all(row, column * copies + row % copies) = blocks(row / copies, column);
    return all;
}

Mat1d KernelSpline::response() const {
    return byComponent(solved(Mat1d::eye(block() * cloud.points.rows, block() * cloud.points.rows)));
}

Mat1d KernelSpline::basisAt(const std::vector<Vec3d>& points) const {
    Mat1d own(static_cast<int>(points.size()), dims_);
    for (int k = 0; k < own.rows; ++k)
        std::copy_n(Vec3d((points[k] - cloud.center) / cloud.radius).val, dims_, own[k]);
    return byComponent(basisOf(own));
}

Geometry KernelSpline::row() const {
    const int count = cloud.points.rows;
    Geometry row = dims_ == 2 ? Geometry(Size(count, 1)) : Geometry(Vec3i(count, 1, 1));
    row.origin = cloud.center;
    std::fill_n(row.spacing.val, dims_, cloud.radius);
    return row;
}

Transform KernelSpline::through(const std::vector<Vec3d>& moving) const {
    requirePairs(dims_, fixed_, moving, dims_ + 1);
    const Cloud to(dims_, moving);
    const int count = cloud.points.rows;
    // The affine terms can hold any target, as they can any displacement.
    const Mat1d solution = solved(to.points.reshape(1, block() * count)).reshape(1, count + dims_ + 1);
    Vec3d shift;
    std::copy_n(solution[count + dims_], dims_, shift.val);

    auto impl = std::make_shared<Transform::Impl>();
    impl->kind = Transform::Kind::ThinPlate;
    impl->dims = dims_;
    impl->matrix = betweenClouds(cloud, to, Mat(solution.rowRange(count, count + dims_).t()), shift).matrix();
    impl->vectors = Image(row(), PixelType::Float64, 2 * dims_);
    hconcat(cloud.points, solution.rowRange(0, count) * to.radius,
            Mat(count, 2 * dims_, CV_64F, impl->vectors.mat(Access::Overwrite).data));
    impl->cubic = cubic;
    impl->coupling = coupling;
    impl->fixedLandmarks = fixed_;
    impl->movingLandmarks = moving;
    return Transform(impl);
}

} // namespace detail

Transform Transform::kernelSpline(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving,
                                  const SplineKernel& kernel) {
    return detail::KernelSpline(dims, fixed, kernel).through(moving);
}

Transform Transform::thinPlate(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving,
                               double stiffness) {
    return kernelSpline(dims, fixed, moving, {SplineKernel::Kind::ThinPlate, stiffness});
}

} // namespace cv::oclreg
