#include "registration/phantom.hpp"

namespace opencv_test {
namespace {

using RegisterLinear = RegistrationTest;

constexpr double HALF_VOXEL_3D = 1.25;

Transform smallMotion(int dims) {
    return Transform::euler(dims, dims == 2 ? Vec3d(0, 0, 0.15) : Vec3d(0.1, -0.08, 0.15),
                            {4, -3, dims == 2 ? 0.0 : 2.0});
}

TEST_P(RegisterLinear, RecoversEachKind) {
    for (const int dims : {2, 3}) {
        const Phantom phantom(dims);
        const Image fixed = phantom.draw(sceneGrid(dims));
        const Matx33d shear(1.08, 0.1, 0, -0.05, 0.93, 0, 0, 0, 1);
        const std::vector<std::pair<TransformKind, Transform>> cases = {
            {TransformKind::Translation, Transform::translation(dims, {7.3, -4.6, dims == 2 ? 0 : 3.1})},
            {TransformKind::Rigid, smallMotion(dims)},
            {TransformKind::Similarity, Transform::similarity(dims, 1.12, {0, 0, -0.4}, {2, 3, 0})},
            {TransformKind::Affine, Transform::affine(dims, shear, {3, 1, 0})},
            {TransformKind::Homography, Transform::homography({1, 0.2, 3, -0.15, 1.05, -2, 0.002, -0.001, 1})}};
        for (const auto& [kind, truth] : cases) {
            if (truth.dims() != dims)
                continue;
            const Transform found = succeed(fixed, phantom.draw(sceneGrid(dims), mappingOf(truth)), optionsFor(kind));
            EXPECT_LT(phantom.error(found, mappingOf(truth)), 0.1) << dims << "D " << nameOf(kind);
        }
    }
}

TEST_P(RegisterLinear, StaysWithinItsKind) {
    const Phantom phantom(3);
    Geometry sheared = sceneGrid(3);
    sheared.direction(0, 1) = 0.2;
    const Image fixed = phantom.draw(sheared);
    const Image moving = phantom.draw(sceneGrid(3), mappingOf(Transform::similarity(3, 1.05, {0, 0.05, 0})));
    const auto linearPart = [&](TransformKind kind) {
        return run(fixed, moving, optionsFor(kind)).transform.jacobian({});
    };
    EXPECT_LT(cv::norm(linearPart(TransformKind::Translation) - Matx33d::eye()), 1e-9);
    const Matx33d rotation = linearPart(TransformKind::Rigid);
    EXPECT_LT(cv::norm(rotation.t() * rotation - Matx33d::eye()), 1e-9);
}

TEST_P(RegisterLinear, EveryMetricFindsTheSameMotion) {
    for (const int dims : {2, 3}) {
        const Phantom phantom(dims);
        const Mapping truth = mappingOf(smallMotion(dims));
        const Image fixed = phantom.draw(sceneGrid(dims)), moving = phantom.draw(sceneGrid(dims), truth);
        for (const Metric metric : {Metric::MeanSquares, Metric::Correlation, Metric::LocalCorrelation,
                                    Metric::MutualInformation, Metric::Mind}) {
            RegistrationOptions options = optionsFor(TransformKind::Rigid);
            options.metric = metric;
            options.initial = Transform::translation(dims, {});
            const RegistrationResult result = run(fixed, moving, options);
            EXPECT_LT(phantom.error(result.transform, truth), 0.25) << dims << "D " << nameOf(metric);
            ASSERT_EQ(result.stages.size(), 1U);
            EXPECT_EQ(result.stages[0].metric, nameOf(metric));
        }
    }
}

TEST_P(RegisterLinear, MatchesAnotherContrast) {
    const Phantom phantom(3);
    const Mapping truth = mappingOf(smallMotion(3));
    const Image moving =
        drawFunction(sceneGrid(3), [&](const Vec3d& y) { return std::abs(std::sin(2.2 * phantom(truth(y)))); });
    for (const Metric metric : {Metric::Auto, Metric::MutualInformation}) {
        RegistrationOptions options = optionsFor(TransformKind::Rigid);
        options.metric = metric;
        EXPECT_LT(phantom.error(succeed(phantom.draw(sceneGrid(3)), moving, options), truth), 0.5) << nameOf(metric);
    }
}

TEST_P(RegisterLinear, FindsAFarTurnedStart) {
    const Phantom phantom(3);
    const Vec3d far(300, -400, 0);
    const Mapping truth = mappingOf(Transform::euler(3, {0.5, -0.3, 2 * CV_PI / 3}, -far, far));
    const Transform found =
        succeed(phantom.draw(sceneGrid(3)), phantom.draw(sceneGrid(3, far), truth), optionsFor(TransformKind::Rigid));
    EXPECT_LT(phantom.error(found, truth), HALF_VOXEL_3D);
}

TEST_P(RegisterLinear, FindsASlabEitherWayRound) {
    const Phantom phantom(3);
    const Vec3d far(0, 200, 100);
    const Transform truth = Transform::euler(3, {0.2, 0.1, 1}, -far, far);
    const Image whole = phantom.draw(sceneGrid(3));
    const Image slab =
        phantom.draw(gridAround(far + Vec3d(0, 0, 14), Geometry(Vec3i(51, 47, 11)), Vec3d::all(2.5)), mappingOf(truth));
    EXPECT_LT(phantom.error(succeed(whole, slab, optionsFor(TransformKind::Rigid)), mappingOf(truth)), HALF_VOXEL_3D);
    EXPECT_LT(phantom.error(succeed(slab, whole, optionsFor(TransformKind::Rigid)).inverse(), mappingOf(truth)),
              HALF_VOXEL_3D);
}

TEST_P(RegisterLinear, FindsAnyTurnAndZoomIn2D) {
    RNG random(5);
    for (int trial = 0; trial < 6; ++trial) {
        const Phantom phantom(2, 10 + trial);
        const double zoom = std::exp2(random.uniform(-0.8, 0.8)), angle = random.uniform(-CV_PI, CV_PI);
        const Mapping truth = mappingOf(Transform::similarity(2, zoom, {0, 0, angle}, {8, -6, 0}));
        const Transform found = succeed(phantom.draw(sceneGrid(2)), phantom.draw(sceneGrid(2), truth),
                                        optionsFor(TransformKind::Similarity));
        EXPECT_LT(phantom.error(found, truth), 0.5) << "zoom " << zoom << ", angle " << angle;
    }
}

TEST_P(RegisterLinear, KeepsTheHeaderPoseOfASymmetricObject) {
    const Image ball =
        drawFunction(sceneGrid(3), [](const Vec3d& x) { return cv::norm(x) < 45 ? 2 + std::cos(cv::norm(x) / 4) : 0; });
    const Transform found = run(ball, ball, optionsFor(TransformKind::Rigid)).transform;
    EXPECT_LT(Phantom(3).error(found, mappingOf(Transform())), HALF_VOXEL_3D);
}

TEST_P(RegisterLinear, IgnoresHowAVolumeIsStored) {
    const Phantom phantom(3);
    const Mapping truth = mappingOf(smallMotion(3));
    const Image fixed = phantom.draw(sceneGrid(3));
    const Matx33d ras = Matx33d::diag({-1, -1, 1}), mirrored = Matx33d::diag({1, -1, 1}),
                  sheared(1, 0.2, 0, 0, 1, 0.1, 0, 0, 1);
    for (const Matx33d& direction : {ras, mirrored, Transform::euler(3, {0.4, 0.2, 0.7}).jacobian({}), sheared}) {
        Geometry grid(Vec3i(51, 51, 51));
        grid.direction = direction;
        const Image moving = phantom.draw(gridAround({}, grid, Vec3d::all(2.5)), truth);
        EXPECT_LT(phantom.error(succeed(fixed, moving, optionsFor(TransformKind::Rigid)), truth), 0.15) << direction;
        EXPECT_LT(phantom.error(succeed(moving, fixed, optionsFor(TransformKind::Rigid)).inverse(), truth), 0.15)
            << direction;
    }
}

TEST_P(RegisterLinear, ReportsTheDeterminantOfAZoom) {
    const Phantom phantom(3);
    const Image moving = phantom.draw(sceneGrid(3), [](const Vec3d& y) { return y / 1.1; });
    const RegistrationResult result = run(phantom.draw(sceneGrid(3)), moving, optionsFor(TransformKind::Similarity));
    EXPECT_NEAR(result.minJacobian, 1.331, 0.01);
    EXPECT_NEAR(result.maxJacobian, 1.331, 0.01);
}

TEST_P(RegisterLinear, LandmarksSettleAnAmbiguity) {
    // The pattern looks the same after half a turn, and without landmarks the header pose would stand.
    const Phantom phantom(2);
    const Image image = drawFunction(sceneGrid(2), [&](const Vec3d& x) { return phantom(x) + phantom(-x); });
    RegistrationOptions options = optionsFor(TransformKind::Rigid);
    options.fixedLandmarks = {{20, 0, 0}, {0, 20, 0}, {-20, -10, 0}};
    options.movingLandmarks = {{-21, 1, 0}, {1, -20, 0}, {19, 11, 0}};
    EXPECT_LT(phantom.error(succeed(image, image, options), [](const Vec3d& y) { return -y; }), 0.3);
}

TEST_P(RegisterLinear, LandmarksOnALineLeaveTheStartToTheSearch) {
    const Phantom phantom(3);
    const Transform truth = Transform::euler(3, {0.1, 0, 2});
    RegistrationOptions options = optionsFor(TransformKind::Rigid);
    options.fixedLandmarks = {{0, 0, -30}, {1, 0, 0}, {0, 0, 30}};
    options.movingLandmarks = truth.inverse().mapPoints({{0, 0, -30}, {-1, 0, 0}, {0, 0, 30}});
    const Transform found = succeed(phantom.draw(sceneGrid(3)), phantom.draw(sceneGrid(3), mappingOf(truth)), options);
    EXPECT_LT(phantom.error(found, mappingOf(truth)), 0.3);
}

TEST_P(RegisterLinear, MatchesSlicesWhosePlanesDiffer) {
    const Image flat = Phantom(2).draw(sceneGrid(2));
    const Mat slice = flat.mat().reshape(1, {1, flat.mat().rows, flat.mat().cols});
    const Geometry level(flat.geometry().size);
    Geometry tilted = level;
    tilted.direction = Transform::euler(3, {0.5, 0.2, 0}).jacobian({});
    const Transform found = succeed(Image(slice, level), Image(slice, tilted), optionsFor(TransformKind::Rigid));
    EXPECT_LT(cv::norm(found.map({40, 70, 0}) - tilted.direction * Vec3d(40, 70, 0)), 0.1);
}

INSTANTIATE_TEST_SUITE_P(Devices, RegisterLinear, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test
