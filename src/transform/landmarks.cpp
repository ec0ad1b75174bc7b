// Transforms that take fixed landmarks to moving ones.
#include "transform/landmark_cloud.hpp"

namespace cv::oclreg {
namespace {

using detail::Cloud;
using detail::FLAT;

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

} // namespace

Transform fitLandmarks(LandmarkModel model, int dims, const std::vector<Vec3d>& fixed,
                       const std::vector<Vec3d>& moving) {
    if (model == LandmarkModel::ThinPlate)
        return Transform::thinPlate(dims, fixed, moving);
    if (model == LandmarkModel::Homography && dims != 2)
        CV_Error(Error::StsBadArg, "a homography is 2D");
    const int least[] = {1, dims, dims, dims + 1, 4};
    CV_Assert(static_cast<size_t>(model) < std::size(least));
    detail::requirePairs(dims, fixed, moving, least[static_cast<int>(model)]);
    const Cloud from(dims, fixed), to(dims, moving);
    switch (model) {
    case LandmarkModel::Translation: return Transform::translation(dims, to.center - from.center);
    case LandmarkModel::Affine: return fitAffine(from, to);
    case LandmarkModel::Homography: return fitHomography(from, to);
    default: return fitRotation(from, to, model == LandmarkModel::Similarity);
    }
}

} // namespace cv::oclreg
