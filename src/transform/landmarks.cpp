// Transforms that take fixed landmarks to moving ones.
#include "transform/chain_plan.hpp"

#include <cmath>

namespace cv::oclreg {
namespace {

// A direction in which landmarks spread less than this, relative to the widest, counts as missing.
constexpr double FLAT = 1e-9;
// A thin plate solves a dense system: cubic in time and square in memory.
constexpr size_t MOST_THIN_PLATE_LANDMARKS = 5000;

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

void requirePairs(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving, int least) {
    if (dims != 2 && dims != 3)
        CV_Error_(Error::StsBadArg, ("landmarks have 2 or 3 dimensions, not %d", dims));
    if (fixed.size() != moving.size())
        CV_Error_(Error::StsUnmatchedSizes,
                  ("there are %zu fixed landmarks but %zu moving ones", fixed.size(), moving.size()));
    if (fixed.size() < static_cast<size_t>(least))
        CV_Error_(Error::StsBadArg, ("this fit needs at least %d landmark pairs, not %zu", least, fixed.size()));
}

/// The transform that acts between the clouds' own spaces as `linear`, with the means on each other.
Transform betweenClouds(const Cloud& from, const Cloud& to, const Mat1d& linear, const Vec3d& shift = {}) {
    Matx33d matrix = Matx33d::eye();
    for (int k = 0; k < linear.rows * linear.cols; ++k)
        matrix(k / linear.cols, k % linear.cols) = linear(k / linear.cols, k % linear.cols) * to.radius / from.radius;
    return Transform::affine(linear.cols, matrix, to.center - from.center + shift * to.radius, from.center);
}

/// Umeyama's closed form, which never mirrors.
Transform fitRotation(const Cloud& from, const Cloud& to, bool scaled) {
    const int dims = from.points.cols;
    from.requireSpan(dims - 1, "fixed");
    to.requireSpan(dims - 1, "moving");
    const SVD svd(Mat(to.points.t() * from.points));
    Mat1d signs(dims, 1, 1.0);
    signs(dims - 1) = determinant(svd.u * svd.vt) < 0 ? -1 : 1;
    const double scale = scaled ? svd.w.dot(signs) / from.points.rows : from.radius / to.radius;
    return betweenClouds(from, to, Mat(scale * svd.u * Mat::diag(signs) * svd.vt));
}

Transform fitAffine(const Cloud& from, const Cloud& to) {
    from.requireSpan(from.points.cols, "fixed");
    Mat1d transposed;
    solve(from.points, to.points, transposed, DECOMP_SVD);
    return betweenClouds(from, to, Mat(transposed.t()));
}

/// The normalised direct linear transform, then Gauss-Newton steps on the distances themselves.
Transform fitHomography(const Cloud& from, const Cloud& to) {
    const int count = from.points.rows;
    Mat1d rows = Mat1d::zeros(2 * count, 8), misses(2 * count, 1), step;
    // Its last entry can be 1, since the mean of the landmarks does not go to infinity.
    Matx33d h = Matx33d::zeros();
    h(2, 2) = 1;
    for (int iteration = 0; iteration < 10; ++iteration) {
        for (int k = 0; k < 2 * count; ++k) {
            const int axis = k % 2;
            const Vec3d point(from.points(k / 2, 0), from.points(k / 2, 1), 1), image = h * point;
            const double target = to.points(k / 2, axis), mapped = image[axis] / image[2];
            for (int column = 0; column < 3; ++column)
                rows(k, 3 * axis + column) = point[column] / image[2];
            for (int column = 0; column < 2; ++column)
                rows(k, 6 + column) = -(iteration == 0 ? target : mapped) * point[column] / image[2];
            misses(k) = target - mapped;
        }
        const SVD svd(rows);
        if (!(svd.w.at<double>(7) > FLAT * svd.w.at<double>(0)))
            CV_Error(Error::StsBadArg, "a homography needs four landmarks of which no three lie on one line");
        svd.backSubst(misses, step);
        for (int k = 0; k < 8; ++k)
            h.val[k] += step(k);
    }
    const auto planar = [](const Cloud& c) {
        return Matx33d(c.radius, 0, c.center[0], 0, c.radius, c.center[1], 0, 0, 1);
    };
    return Transform::homography(planar(to) * h * planar(from).inv());
}

/// Bookstein's system: [K + stiffness I, P; P', 0], where a row of P is a landmark and a 1.
Mat1d thinPlateSystem(const Mat1d& points, double stiffness) {
    const int count = points.rows, dims = points.cols;
    Mat1d system = Mat1d::zeros(count + dims + 1, count + dims + 1);
    for (int a = 0; a < count; ++a) {
        for (int b = 0; b < a; ++b) {
            const double r = std::sqrt(normL2Sqr<double, double>(points[a], points[b], dims));
            if (r < FLAT && stiffness == 0)
                CV_Error_(Error::StsBadArg, ("fixed landmarks %d and %d are the same point", b, a));
            system(a, b) = system(b, a) = dims == 3 || r == 0 ? r : r * r * std::log(r);
        }
        // The kernel r is conditionally negative definite, so smoothing takes the other sign there.
        system(a, a) = dims == 3 ? -stiffness : stiffness;
        for (int k = 0; k <= dims; ++k)
            system(a, count + k) = system(count + k, a) = k < dims ? points(a, k) : 1;
    }
    return system;
}

} // namespace

Transform Transform::thinPlate(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving,
                               double stiffness) {
    requirePairs(dims, fixed, moving, dims + 1);
    if (fixed.size() > MOST_THIN_PLATE_LANDMARKS)
        CV_Error_(Error::StsOutOfRange,
                  ("a thin plate takes at most %zu landmarks, not %zu", MOST_THIN_PLATE_LANDMARKS, fixed.size()));
    if (!std::isfinite(stiffness))
        CV_Error(Error::StsBadArg, "the stiffness is not finite");
    const Cloud from(dims, fixed), to(dims, moving);
    from.requireSpan(dims, "fixed");
    const int count = from.points.rows;
    Mat1d targets, solution;
    vconcat(to.points, Mat1d::zeros(dims + 1, dims), targets);
    if (!solve(thinPlateSystem(from.points, stiffness / std::pow(from.radius, 4 - dims)), targets, solution))
        CV_Error(Error::StsBadArg, "the landmarks do not determine a thin plate");

    Geometry row = dims == 2 ? Geometry(Size(count, 1)) : Geometry(Vec3i(count, 1, 1));
    row.origin = from.center;
    Vec3d shift;
    for (int axis = 0; axis < dims; ++axis) {
        row.spacing[axis] = from.radius;
        shift[axis] = solution(count + dims, axis);
    }
    auto impl = std::make_shared<Impl>();
    impl->kind = Kind::ThinPlate;
    impl->dims = dims;
    impl->matrix = betweenClouds(from, to, Mat(solution.rowRange(count, count + dims).t()), shift).matrix();
    impl->vectors = Image(row, PixelType::Float64, 2 * dims);
    hconcat(from.points, solution.rowRange(0, count) * to.radius,
            Mat(count, 2 * dims, CV_64F, impl->vectors.mat(Access::Overwrite).data));
    impl->fixedLandmarks = fixed;
    impl->movingLandmarks = moving;
    return Transform(impl);
}

Transform fitLandmarks(LandmarkModel model, int dims, const std::vector<Vec3d>& fixed,
                       const std::vector<Vec3d>& moving) {
    if (model == LandmarkModel::ThinPlate)
        return Transform::thinPlate(dims, fixed, moving);
    if (model == LandmarkModel::Homography && dims != 2)
        CV_Error(Error::StsBadArg, "a homography is 2D");
    const int least[] = {1, dims, dims, dims + 1, 4};
    CV_Assert(static_cast<size_t>(model) < std::size(least));
    requirePairs(dims, fixed, moving, least[static_cast<int>(model)]);
    const Cloud from(dims, fixed), to(dims, moving);
    switch (model) {
    case LandmarkModel::Translation: return Transform::translation(dims, to.center - from.center);
    case LandmarkModel::Affine: return fitAffine(from, to);
    case LandmarkModel::Homography: return fitHomography(from, to);
    default: return fitRotation(from, to, model == LandmarkModel::Similarity);
    }
}

} // namespace cv::oclreg
