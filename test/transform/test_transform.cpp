#include "transform/examples.hpp"

namespace opencv_test {
namespace {

using namespace examples;

#define EXPECT_POINT(actual, expected, tolerance) EXPECT_LT(cv::norm((actual) - (expected)), tolerance) << (actual)

TEST(Transform, LinearConstructorsFollowItk) {
    const double quarter = CV_PI / 2;
    EXPECT_POINT(Transform::translation(2, {1, 2, 3}).map({1, 1, 9}), Vec3d(2, 3, 9), 1e-14);
    EXPECT_POINT(Transform::euler(2, {0, 0, quarter}, {1, 0, 0}, {5, 5, 0}).map({6, 5, 0}), Vec3d(6, 6, 0), 1e-14);
    // About y first, then x, then z: x goes to -z, to y, and to -x.
    EXPECT_POINT(Transform::euler(3, Vec3d::all(quarter)).map({1, 0, 0}), Vec3d(-1, 0, 0), 1e-14);
    EXPECT_POINT(Transform::similarity(3, 2, {}, {}, {1, 1, 1}).map({2, 3, 1}), Vec3d(3, 5, 1), 1e-14);
    EXPECT_POINT(Transform::homography({2, 0, 0, 0, 2, 2, 1, 0, 1}).map({3, 1, 7}), Vec3d(1.5, 1, 7), 1e-14);
}

TEST(Transform, SplineReproducesARampAndEndsWithItsNodes) {
    const auto ramp = [](const Vec3d& point, int channel) { return channel == 1 ? 0.1 * point[0] + 1e-9 : 0; };
    for (const int order : {1, 2, 3}) {
        const Transform spline =
            Transform::bspline(imageOf(Geometry(Vec3i(6, 6, 6)), PixelType::Float64, 3, ramp), order);
        const double first = (order - 1) / 2.0, last = 5 - first;
        for (const double x : {first, 2.3, last})
            EXPECT_POINT(spline.map({x, 2, 2}), Vec3d(x, 2 + 0.1 * x + 1e-9, 2), 1e-14);
        for (const double x : {first - 1e-6, last + 1e-6}) {
            EXPECT_EQ(spline.map({x, 2, 2}), Vec3d(x, 2, 2));
            EXPECT_EQ(spline.jacobian({x, 2, 2}), Matx33d::eye());
        }
    }
}

TEST(Transform, FieldIsNearestOrLinearAndEndsHalfAVoxelOut) {
    const Image vectors =
        imageOf(Geometry(Size(3, 1)), PixelType::Float32, 2, [](const Vec3d& p, int) { return p[0] + 1; });
    EXPECT_EQ(Transform::field(vectors).map({0.75, 0, 0}), Vec3d(2.5, 1.75, 0));
    EXPECT_EQ(Transform::field(vectors, 0).map({0.75, 0, 0}), Vec3d(2.75, 2, 0));
    EXPECT_EQ(Transform::field(vectors).map({-0.5, 0, 0}), Vec3d(0.5, 1, 0));
    EXPECT_EQ(Transform::field(vectors).map({2.5, 0, 0}), Vec3d(2.5, 0, 0));
}

TEST(Transform, ChainsComposeAndAddTheirParts) {
    for (const int dims : {2, 3})
        for (const Transform& a : allTransforms(dims))
            for (const Transform& b : allTransforms(dims))
                for (const Vec3d& point : scatter(dims, 3, 20, 1)) {
                    EXPECT_POINT(Transform::compose({a, b}).map(point), b.map(a.map(point)), 1e-8);
                    EXPECT_POINT(Transform::sum({a, b}).map(point), a.map(point) + b.map(point) - point, 1e-8);
                }
}

TEST(Transform, JacobiansAgreeWithFiniteDifferences) {
    for (const int dims : {2, 3})
        for (const Transform& transform : allTransforms(dims))
            for (const Vec3d& point : scatter(dims, 20, 70, 2))
                for (int axis = 0; axis < 3; ++axis) {
                    Vec3d unit;
                    unit[axis] = 1;
                    const Vec3d slope =
                        (transform.map(point + 1e-4 * unit) - transform.map(point - 1e-4 * unit)) / 2e-4;
                    EXPECT_POINT(transform.jacobian(point) * unit, slope, 1e-6);
                }
}

TEST(Transform, PointsMakeRoundTrips) {
    for (const int dims : {2, 3})
        for (const Transform& transform : allTransforms(dims)) {
            const std::vector<Vec3d> points = scatter(dims, 1500, 15, 3);
            std::vector<double> residuals;
            const std::vector<Vec3d> back = transform.inverseMapPoints(transform.mapPoints(points), residuals);
            for (size_t k = 0; k < points.size(); ++k) {
                ASSERT_LT(cv::norm(back[k] - points[k]), 1e-5);
                ASSERT_LT(residuals[k], 1e-6);
            }
        }
}

TEST(Transform, PointThatLeavesItsFieldComesBack) {
    const Geometry grid(Vec3i(30, 30, 30));
    const auto wave = [](const Vec3d& point, int channel) { return 8 + 3 * std::sin(point[(channel + 1) % 3] / 5); };
    const Transform transform = Transform::field(imageOf(grid, PixelType::Float32, 3, wave));
    const std::vector<Vec3d> points = {{28, 27, 29}, {1, 2, 0}, {-40, 3, 3}};
    std::vector<double> residuals;
    const std::vector<Vec3d> back = transform.inverseMapPoints(transform.mapPoints(points), residuals);
    for (size_t k = 0; k < points.size(); ++k)
        EXPECT_POINT(back[k], points[k], 1e-6);
}

TEST(Transform, StrongRandomDeformationsMakeRoundTrips) {
    for (const int dims : {2, 3}) {
        // Many small steps of one flow, which is at rest near the edge: large moves, but no fold.
        const Geometry grid = obliqueGrid(dims, {60, 60, 60}, 60, 0);
        RNG random(dims);
        const Transform step = Transform::bspline(
            imageOf(obliqueGrid(dims, {13, 13, 13}, 78, 0), PixelType::Float32, dims, [&](const Vec3d& point, int) {
                return cv::norm(point - middle(dims), NORM_INF) < 20 ? random.uniform(-0.6, 0.6) : 0;
            }));
        const Transform transform =
            Transform::field(toField(Transform::compose(std::vector<Transform>(20, step)), grid));
        double least = 0, most = 0;
        cv::minMaxIdx(jacobianDeterminant(transform, grid).mat(), &least, &most);
        ASSERT_TRUE(least > 0 && least < 0.25 && most > 3) << least << " to " << most;

        const std::vector<Vec3d> points = scatter(dims, 20000, 28, 3);
        std::vector<double> residuals;
        const std::vector<Vec3d> back = transform.inverseMapPoints(transform.mapPoints(points), residuals);
        EXPECT_LT(cv::norm(back, points, NORM_INF), 1e-4);
        EXPECT_LT(invert(transform, grid).maxResidual, 0.011);
    }
}

TEST(Transform, LinearChainsInvertExactly) {
    const Transform added = Transform::sum({rigid(2), Transform::similarity(2, 1e-3, {})});
    for (const Transform& transform : {added, Transform::compose({rigid(2), homography()})}) {
        ASSERT_TRUE(transform.isLinear());
        const Inversion inverse = invert(transform);
        EXPECT_TRUE(inverse.residuals.empty());
        EXPECT_POINT(inverse.transform.map(transform.map(middle(2))), middle(2), 1e-7);
    }
    EXPECT_FALSE(Transform::sum({rigid(2), homography()}).isLinear());
}

TEST(Transform, BadInputIsNamed) {
    const Image vectors(Geometry(Size(3, 9)), PixelType::Float32, 2);
    EXPECT_CV_ERROR(Transform::translation(4, {}), "2 or 3 dimensions");
    EXPECT_CV_ERROR(Transform::translation(3, {NAN, 0, 0}), "not finite");
    EXPECT_CV_ERROR(Transform::euler(2, {1, 0, 0}), "about z only");
    EXPECT_CV_ERROR(Transform::bspline(vectors), "has 3 along x");
    EXPECT_CV_ERROR(Transform::bspline(vectors, 4), "from 1 to 3");
    EXPECT_CV_ERROR(Transform::field(Image(vectors.geometry(), PixelType::Float32, 3)), "needs 2 channels");
    EXPECT_CV_ERROR(Transform::field(Image(vectors.geometry(), PixelType::Int16, 2)), "not int16");
    EXPECT_CV_ERROR(Transform::compose({rigid(2), rigid(3)}), "2D and 3D");
    EXPECT_CV_ERROR(Transform::similarity(3, 0, {}).inverse(), "singular");
    EXPECT_CV_ERROR(field(2).inverse(), "not linear");
    EXPECT_CV_ERROR(invert(field(2)), "needs a grid");
    Transform nested = rigid(2);
    for (int depth = 0; depth < 8; ++depth)
        nested = Transform::compose({Transform::sum({nested, rigid(2)}), rigid(2)});
    EXPECT_CV_ERROR(Transform::sum({nested, rigid(2)}), "at most 8 deep");
}

} // namespace
} // namespace opencv_test
