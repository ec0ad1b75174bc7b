#include "motions.hpp"

namespace opencv_test {
namespace {

using oclreg::LandmarkModel;

const oclreg::Geometry VOLUME(Vec3i(128, 128, 128));

std::vector<Vec3d> randomPoints(int count) {
    std::vector<Vec3d> points(count);
    randu(points, Scalar::all(0), Scalar::all(127));
    return points;
}

PERF_TEST_P(Motions, toField, FILTER_WORKLOADS) {
    const oclreg::Geometry grid = noise(CV_8U).geometry();
    const oclreg::Transform transform = spline(grid);
    TEST_CYCLE() wait(oclreg::toField(transform, grid, device()));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Motions, jacobianDeterminant, FILTER_WORKLOADS) {
    const oclreg::Geometry grid = noise(CV_8U).geometry();
    const oclreg::Transform transform = field(grid);
    TEST_CYCLE() wait(oclreg::jacobianDeterminant(transform, grid, device()));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Motions, invert, FILTER_WORKLOADS) {
    const oclreg::Geometry grid = noise(CV_8U).geometry();
    const oclreg::Transform transform = field(grid);
    TEST_CYCLE() oclreg::invert(transform, grid, device());
    SANITY_CHECK_NOTHING();
}

PERF_TEST(Points, mapPoints) {
    const oclreg::Transform transform = oclreg::Transform::compose({Motions::spline(VOLUME), Motions::turn(VOLUME)});
    const std::vector<Vec3d> points = randomPoints(100000);
    TEST_CYCLE() transform.mapPoints(points);
    SANITY_CHECK_NOTHING();
}

PERF_TEST(Points, inverseMapPoints) {
    const oclreg::Transform transform = Motions::field(VOLUME);
    const std::vector<Vec3d> points = randomPoints(100000);
    std::vector<double> residuals;
    TEST_CYCLE() transform.inverseMapPoints(points, residuals);
    SANITY_CHECK_NOTHING();
}

PERF_TEST(Points, mapAndJacobian) {
    const oclreg::Transform transform = Motions::spline(VOLUME);
    const std::vector<Vec3d> points = randomPoints(1000);
    TEST_CYCLE() for (const Vec3d& point : points) transform.jacobian(transform.map(point));
    SANITY_CHECK_NOTHING();
}

PERF_TEST(Points, linearInverse) {
    const oclreg::Transform transform = Motions::turn(VOLUME);
    TEST_CYCLE_MULTIRUN(1000) transform.inverse();
    SANITY_CHECK_NOTHING();
}

using LandmarkFit = perf::TestBaseWithParam<int>;

PERF_TEST_P(LandmarkFit, fitLandmarks, testing::Range(0, static_cast<int>(LandmarkModel::ThinPlate) + 1)) {
    const std::vector<Vec3d> fixed = randomPoints(300), moving = Motions::spline(VOLUME).mapPoints(fixed);
    TEST_CYCLE() oclreg::fitLandmarks(static_cast<LandmarkModel>(GetParam()), 2, fixed, moving);
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
