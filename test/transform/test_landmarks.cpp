#include "transform/examples.hpp"

namespace opencv_test {
namespace {

using namespace examples;

double squaredError(const Transform& transform, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving) {
    return cv::norm(transform.mapPoints(fixed), moving, NORM_L2SQR);
}

std::vector<std::pair<LandmarkModel, Transform>> truths(int dims) {
    const Matx33d shear(1.2, 0.3, 0.1, -0.2, 0.8, 0, 0.1, 0, -1);
    std::vector<std::pair<LandmarkModel, Transform>> all = {
        {LandmarkModel::Translation, Transform::translation(dims, {1, 2, 3})},
        {LandmarkModel::Rigid, Transform::euler(dims, angles(dims, 2.5), {500, 0, 1})},
        {LandmarkModel::Similarity, Transform::similarity(dims, 0.3, angles(dims, -2), {5, 0, 1})},
        {LandmarkModel::Affine, Transform::affine(dims, shear, {1, 2, 3})},
        {LandmarkModel::ThinPlate, Transform::affine(dims, shear, {1, 2, 3})}};
    if (dims == 2)
        all.emplace_back(LandmarkModel::Homography, homography());
    return all;
}

TEST(Landmarks, FourPairsRecoverEachFamily) {
    for (const int dims : {2, 3})
        for (const auto& [model, truth] : truths(dims)) {
            const std::vector<Vec3d> fixed = scatter(dims, 4, 50, 7), others = scatter(dims, 10, 50, 8);
            const Transform fit = fitLandmarks(model, dims, fixed, truth.mapPoints(fixed));
            EXPECT_LT(squaredError(fit, others, truth.mapPoints(others)), 1e-12) << static_cast<int>(model);
        }
}

TEST(Landmarks, NoisyFitBeatsTheTruthAndItsNeighbours) {
    for (const int dims : {2, 3})
        for (const auto& [model, truth] : truths(dims)) {
            const std::vector<Vec3d> fixed = scatter(dims, 30, 50, 7), jitter = scatter(dims, 30, 2, 9);
            std::vector<Vec3d> moving = truth.mapPoints(fixed);
            for (size_t k = 0; k < moving.size(); ++k)
                moving[k] += jitter[k] - middle(dims);
            const Transform fit = fitLandmarks(model, dims, fixed, moving);
            const double error = squaredError(fit, fixed, moving);
            EXPECT_LT(error, squaredError(truth, fixed, moving));
            for (const double nudge : {-1e-4, 1e-4}) {
                const double turn = model == LandmarkModel::Translation ? 0 : nudge;
                const Transform near = Transform::euler(dims, angles(dims, turn), {nudge, 0, 0}, middle(dims));
                EXPECT_LT(error, squaredError(Transform::compose({near, fit}), fixed, moving));
            }
        }
}

TEST(Landmarks, RigidFitNeverMirrors) {
    const std::vector<Vec3d> fixed = scatter(3, 9, 50, 7);
    const Transform mirror = Transform::affine(3, Matx33d::diag({-1, 1, 1}), {});
    EXPECT_NEAR(determinant(fitLandmarks(LandmarkModel::Rigid, 3, fixed, mirror.mapPoints(fixed)).matrix()), 1, 1e-12);
}

TEST(Landmarks, ThinPlateGoesFromInterpolatingToAffine) {
    for (const int dims : {2, 3}) {
        const std::vector<Vec3d> fixed = thinPlate(dims).fixedLandmarks(), moving = thinPlate(dims).movingLandmarks();
        double error = squaredError(thinPlate(dims), fixed, moving);
        EXPECT_LT(error, 1e-16);
        for (const double stiffness : {1.0, 10.0, 100.0, 1e9}) {
            const double stiffer = squaredError(Transform::thinPlate(dims, fixed, moving, stiffness), fixed, moving);
            EXPECT_GT(stiffer, error);
            error = stiffer;
        }
        EXPECT_NEAR(error, squaredError(fitLandmarks(LandmarkModel::Affine, dims, fixed, moving), fixed, moving), 1e-3);
    }
}

TEST(Landmarks, EachKernelInterpolatesAndKnowsItsSlopes) {
    using Kind = SplineKernel::Kind;
    const std::vector<Vec3d> fixed = thinPlate(3).fixedLandmarks(), moving = thinPlate(3).movingLandmarks();
    for (const Kind kind : {Kind::Volume, Kind::ElasticBody, Kind::ElasticBodyReciprocal}) {
        const Transform spline = Transform::kernelSpline(3, fixed, moving, {kind});
        EXPECT_LT(squaredError(spline, fixed, moving), 1e-12);
        const Vec3d point = (fixed[0] + fixed[1]) / 2, step(1e-4, -2e-4, 3e-4);
        const Vec3d change = (spline.map(point + step) - spline.map(point - step)) / 2;
        EXPECT_LT(cv::norm(spline.jacobian(point) * step - change), 1e-10);
        EXPECT_NEAR(squaredError(Transform::kernelSpline(3, fixed, moving, {kind, 1e13}), fixed, moving),
                    squaredError(fitLandmarks(LandmarkModel::Affine, 3, fixed, moving), fixed, moving), 1e-3);
        EXPECT_CV_ERROR(Transform::kernelSpline(2, fixed, moving, {kind}), "only kernel in 2D");
    }
    EXPECT_CV_ERROR(Transform::kernelSpline(3, fixed, moving, {Kind::ElasticBody, 0, 0.9}), "Poisson");
}

TEST(Landmarks, BadInputIsNamed) {
    const std::vector<Vec3d> line = {{0, 0, 0}, {1, 1, 0}, {2, 2, 0}, {5, 5, 0}}, flat = scatter(2, 4, 9, 1);
    const std::vector<Vec3d> twice = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}};
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Rigid, 3, line, line), "on one line");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Affine, 3, flat, flat), "in one plane");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Homography, 2, line, flat), "no three lie on one line");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Homography, 3, flat, flat), "is 2D");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::ThinPlate, 2, twice, flat), "1 and 3 are the same point");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Translation, 2, {}, {}), "at least 1");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Translation, 2, line, {}), "4 fixed landmarks but 0");
    EXPECT_CV_ERROR(fitLandmarks(LandmarkModel::Translation, 2, {{NAN, 0, 0}}, {{0, 0, 0}}), "not finite");
    EXPECT_CV_ERROR(Transform::thinPlate(2, scatter(2, 5001, 9, 1), scatter(2, 5001, 9, 1)), "at most 5000");
}

} // namespace
} // namespace opencv_test
