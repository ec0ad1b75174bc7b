#include "transform/examples.hpp"

namespace opencv_test {
namespace {

using namespace examples;

class TransformOnGrid : public testing::TestWithParam<std::string> {};

TEST_P(TransformOnGrid, FieldAndDeterminantAgreeWithPoints) {
    for (const int dims : {2, 3})
        for (const Transform& transform : {rigid(dims), mixture(dims)}) {
            const Geometry grid = obliqueGrid(dims, {18, 8, 6}, 30, 0.3);
            const auto launches = launchCount();
            const Mat1d moves = tableOf(toField(transform, grid, GetParam()));
            const Mat1d volumes = tableOf(jacobianDeterminant(transform, grid, GetParam()));
            EXPECT_EQ(GetParam() != "cpu", launchCount() > launches);
            const std::vector<Vec3d> points = voxelsOf(grid), mapped = transform.mapPoints(points);
            for (int k = 0; k < moves.rows; ++k) {
                for (int axis = 0; axis < dims; ++axis)
                    ASSERT_NEAR(moves(k, axis), mapped[k][axis] - points[k][axis], 1e-4);
                ASSERT_NEAR(volumes(k), determinant(transform.jacobian(points[k])), 1e-4);
            }
        }
}

TEST_P(TransformOnGrid, UniformScaleHasItsCubeAsDeterminant) {
    const Geometry grid = obliqueGrid(3, {18, 5, 3}, 40, 0.5);
    const Transform scale = Transform::similarity(3, 1.1, {}, {}, middle(3));
    for (const Transform& transform : {scale, Transform::field(toField(scale, grid, GetParam()))})
        EXPECT_LT(cv::norm(tableOf(jacobianDeterminant(transform, grid, GetParam())) - 1.331, NORM_INF), 1e-5);
}

TEST_P(TransformOnGrid, FieldOnItsOwnGridHasCentralDifferences) {
    const Geometry grid(Vec3i(20, 3, 2));
    const auto parabola = [](const Vec3d& p, int channel) { return channel == 0 ? 0.01 * p[0] * p[0] : 0; };
    const Transform transform = Transform::field(imageOf(grid, PixelType::Float32, 3, parabola));
    const Mat1d volumes = tableOf(jacobianDeterminant(transform, grid, GetParam()));
    EXPECT_NEAR(volumes(0), 1.01, 1e-6);
    for (int x = 1; x < 19; ++x)
        EXPECT_NEAR(volumes(x), 1 + 0.02 * x, 1e-6);
}

/// Turns each circle about the middle by up to `angle`: strong, yet free of folds.
Transform swirl(const Geometry& grid, double angle) {
    return Transform::field(imageOf(grid, PixelType::Float32, grid.dims, [&](const Vec3d& point, int channel) {
        const Vec3d away = point - grid.center();
        const Vec3d turn(0, 0, angle * std::exp(-away.dot(away) / 400));
        return (Transform::euler(grid.dims, turn).matrix().get_minor<3, 3>(0, 0) * away - away)[channel];
    }));
}

TEST_P(TransformOnGrid, InverseOfStrongSwirlMakesRoundTrips) {
    for (const int dims : {2, 3}) {
        const Geometry nodes = obliqueGrid(dims, {70, 64, 40}, 110, 0.2);
        const Transform far = Transform::euler(dims, angles(dims, 2), Vec3d(500, 0, 0), middle(dims));
        const Transform transform = Transform::compose({swirl(nodes, 3), far});
        ASSERT_GT(cv::norm(tableOf(toField(transform.parts()[0], nodes, "cpu")), NORM_INF), 15);
        Geometry grid = obliqueGrid(dims, {33, 30, 9}, 50, -0.3);
        grid.origin[0] += 500;

        const Inversion inverse = invert(transform, grid, GetParam());
        EXPECT_LT(inverse.maxResidual, 0.01);
        const std::vector<Vec3d> targets = voxelsOf(grid);
        const std::vector<Vec3d> back = Transform::compose({inverse.transform, transform}).mapPoints(targets);
        const Mat1d reported = tableOf(inverse.residuals);
        for (int k = 0; k < reported.rows; ++k)
            ASSERT_NEAR(cv::norm(back[k] - targets[k]), reported(k), 1e-3);
    }
}

TEST_P(TransformOnGrid, InverseOfAFieldThatHoldsAFarPose) {
    const Geometry nodes = obliqueGrid(3, {30, 28, 20}, 70, 0.2);
    const Transform far = Transform::euler(3, angles(3, 2.5), Vec3d(500, 0, 0), middle(3));
    const Transform transform = Transform::field(toField(Transform::compose({swirl(nodes, 1), far}), nodes, "cpu"));
    Geometry grid = obliqueGrid(3, {17, 9, 8}, 35, -0.3);
    grid.origin[0] += 500;
    const Inversion inverse = invert(transform, grid, GetParam());
    EXPECT_LT(inverse.maxResidual, 0.01);
    for (const Vec3d& source : inverse.transform.mapPoints(voxelsOf(grid)))
        ASSERT_LT(cv::norm(source - middle(3)), 35);
}

TEST_P(TransformOnGrid, InverseReportsVoxelsThatNothingReaches) {
    const Geometry grid(Size(20, 10));
    const auto shift = [](const Vec3d&, int channel) { return channel == 0 ? 3 : 0; };
    const Inversion inverse = invert(Transform::field(imageOf(grid, PixelType::Float32, 2, shift)), grid, GetParam());
    const Mat1f residuals = inverse.residuals.mat();
    EXPECT_GT(residuals(5, 1), 1);
    EXPECT_GT(inverse.maxResidual, 1);
    EXPECT_LT(cv::norm(residuals.colRange(3, 20), NORM_INF), 1e-3);
    EXPECT_LT(cv::norm(inverse.transform.map({10, 5, 0}) - Vec3d(7, 5, 0)), 1e-3);
}

TEST_P(TransformOnGrid, InverseOfAFieldWithANaNIsNotCalledGood) {
    Mat2f shifts(10, 20, Vec2f());
    shifts(4, 4)[0] = NAN;
    EXPECT_FALSE(invert(Transform::field(Image(shifts)), Geometry(shifts.size()), GetParam()).maxResidual < 1);
}

INSTANTIATE_TEST_SUITE_P(Devices, TransformOnGrid, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test
