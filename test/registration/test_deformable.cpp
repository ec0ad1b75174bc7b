#include "registration/phantom.hpp"

#include <opencv2/imgproc.hpp>

namespace opencv_test {
namespace {

using RegisterDeformable = RegistrationTest;

double roughness(const Transform& transform, const Geometry& grid) {
    Scalar mean, deviation;
    meanStdDev(jacobianDeterminant(transform, grid, "cpu").mat().reshape(1, {static_cast<int>(grid.total()), 1}), mean,
               deviation);
    return deviation[0];
}

TEST_P(RegisterDeformable, RecoversAWarpAndItsInverse) {
    for (const int dims : {2, 3})
        for (const TransformKind kind : {TransformKind::Deformable, TransformKind::BSpline}) {
            const Phantom phantom(dims);
            const Geometry grid = sceneGrid(dims);
            const Transform found = succeed(phantom.draw(grid), phantom.draw(grid, sineWarp(dims)), optionsFor(kind));
            EXPECT_LT(phantom.error(found, sineWarp(dims)), 0.3 * grid.spacing[0]) << dims << "D " << nameOf(kind);
            EXPECT_EQ(found.parts().at(0).kind(),
                      kind == TransformKind::BSpline ? Transform::Kind::BSpline : Transform::Kind::Field);
            const Mapping inverse = [&](const Vec3d& y) {
                std::vector<double> residuals;
                return found.inverseMapPoints({y}, residuals)[0];
            };
            EXPECT_LT(phantom.error(found, inverse), 0.05 * grid.spacing[0]);
        }
}

TEST_P(RegisterDeformable, EveryMetricAndPresetRecoversAWarp) {
    const Phantom phantom(2);
    const Image fixed = phantom.draw(sceneGrid(2)), moving = phantom.draw(sceneGrid(2), sineWarp(2));
    for (const Metric metric : {Metric::MeanSquares, Metric::Correlation, Metric::LocalCorrelation,
                                Metric::MutualInformation, Metric::Mind}) {
        RegistrationOptions options = optionsFor(TransformKind::Deformable);
        options.metric = metric;
        EXPECT_LT(phantom.error(succeed(fixed, moving, options), sineWarp(2)), 0.6) << nameOf(metric);
    }
    for (const Preset preset : {Preset::Fast, Preset::Accurate}) {
        RegistrationOptions options = optionsFor(TransformKind::Deformable);
        options.preset = preset;
        EXPECT_LT(phantom.error(succeed(fixed, moving, options), sineWarp(2)), 0.4) << nameOf(preset);
    }
}

TEST_P(RegisterDeformable, DoesNotStretchAStrippedImageOverTheOthersShell) {
    const Phantom phantom(2);
    const Geometry grid = gridAround({}, Geometry(Size(161, 145)), Vec3d::all(1));
    const auto radiusOf = [](const Vec3d& x) { return cv::norm(x.mul({1 / 52.0, 1 / 44.0, 0})); };
    const Image whole = drawFunction(grid, [&](const Vec3d& x) {
        const double shell = std::sin(CV_PI * std::clamp((radiusOf(x) - 1) / 0.4, 0.0, 1.0));
        return phantom(x) + shell * (1.2 + 0.2 * std::sin(x[0] / 3) * std::sin(x[1] / 4));
    });
    const Image stripped = phantom.draw(grid, sineWarp(2));
    const RegistrationOptions options = optionsFor(TransformKind::Deformable);
    const Transform forth = succeed(whole, stripped, options), back = succeed(stripped, whole, options);
    // A smooth outline fixes only the distance from the middle.
    constexpr int count = 24;
    Vec2d errors;
    for (int k = 0; k < count; ++k) {
        const Vec3d rim(49 * std::cos(CV_2PI * k / count), 41 * std::sin(CV_2PI * k / count), 0);
        const Vec3d there = sineWarp(2)(forth.map(rim));
        errors[0] += std::abs(radiusOf(there) - radiusOf(rim)) / count;
        errors[1] += std::abs(radiusOf(back.map(rim)) - radiusOf(sineWarp(2)(rim))) / count;
    }
    EXPECT_LT(errors[0], 0.012);
    EXPECT_LT(errors[1], 0.012);
}

TEST_P(RegisterDeformable, LeavesOutDifferentPaddingInBothImages) {
    const Phantom phantom(2, 2);
    const Geometry grid = sceneGrid(2);
    const Image fixed = drawFunction(grid, [&](const Vec3d& x) { return x[0] < -30 ? 0 : phantom(x); });
    const Image moving = drawFunction(grid, [&](const Vec3d& y) { return y[1] < -22 ? 0 : phantom(sineWarp(2)(y)); });
    const Transform found = succeed(fixed, moving, optionsFor(TransformKind::Deformable));
    EXPECT_LT(phantom.error(found, sineWarp(2), {26, 18, 0}), 0.3);
}

TEST_P(RegisterDeformable, FollowsATornPieceFurtherThanAGradientReaches) {
    // Fine grain vanishes from coarse levels, and on fine ones the piece is many grains away.
    Mat grain(256, 256, CV_32F), fine, coarse;
    RNG(1).fill(grain, RNG::NORMAL, 0, 1);
    GaussianBlur(grain, fine, {}, 1.2);
    GaussianBlur(grain, coarse, {}, 1.6);
    const Mat fixed = fine - coarse, moving = fixed.clone();
    const Rect piece(70, 80, 90, 90);
    fixed(piece).copyTo(moving(piece + Point(14, -10)));
    const Transform found = succeed(Image(fixed), Image(moving), optionsFor(TransformKind::Deformable));
    EXPECT_LT(cv::norm(found.map({115, 125, 0}) - Vec3d(129, 115, 0)), 0.5);
    EXPECT_LT(cv::norm(found.map({220, 220, 0}) - Vec3d(220, 220, 0)), 0.5);
}

TEST_P(RegisterDeformable, NeverFoldsEvenBetweenUnrelatedScenes) {
    for (const int dims : {2, 3})
        for (const TransformKind kind : {TransformKind::Deformable, TransformKind::BSpline}) {
            RegistrationOptions options = optionsFor(kind);
            options.smoothness = 0.25;
            const Geometry grid = sceneGrid(dims);
            const RegistrationResult result = run(Phantom(dims, 3).draw(grid), Phantom(dims, 4).draw(grid), options);
            double least = 0;
            cv::minMaxIdx(jacobianDeterminant(result.transform, grid, "cpu").mat(), &least);
            EXPECT_GT(least, 0) << dims << "D " << nameOf(kind);
            EXPECT_GT(result.minJacobian, 0);
        }
}

TEST_P(RegisterDeformable, SmoothnessStiffensTheResult) {
    const Geometry grid = sceneGrid(2);
    const Image fixed = Phantom(2, 3).draw(grid), moving = Phantom(2, 4).draw(grid);
    double previous = HUGE_VAL;
    for (const double smoothness : {0.25, 1.0, 8.0}) {
        RegistrationOptions options = optionsFor(TransformKind::Deformable);
        options.smoothness = smoothness;
        const double current = roughness(run(fixed, moving, options).transform, grid);
        EXPECT_LT(current, previous) << smoothness;
        previous = current;
    }
}

TEST_P(RegisterDeformable, MovesEverySliceOfAThinSlab) {
    const Phantom phantom(2);
    const Mapping flat = [](const Vec3d& y) { return Vec3d(y[0], y[1], 0); };
    const Mapping warp = [&](const Vec3d& y) { return sineWarp(2)(flat(y)); };
    for (const int slices : {1, 3, 5}) {
        const Geometry grid = gridAround({}, Geometry(Vec3i(64, 64, slices)), Vec3d::all(2));
        const Transform found =
            succeed(phantom.draw(grid, flat), phantom.draw(grid, warp), optionsFor(TransformKind::Deformable));
        for (const double z : {1.0 - slices, 0.0, slices - 1.0}) {
            const Transform inSlice = Transform::compose({Transform::translation(3, {0, 0, z}), found});
            EXPECT_LT(phantom.error(inSlice, warp), 0.7) << slices << " slices, at " << z;
            EXPECT_NEAR(found.map({0, 0, z})[2], z, 1) << slices << " slices";
        }
    }
}

// Its coarse levels have voxels much wider than it is thick, and its slices differ, which pulls across it.
TEST_P(RegisterDeformable, StaysWithinAWideSlab) {
    const Phantom phantom(3, 10);
    const Mapping scene = [](const Vec3d& y) { return Vec3d(y[0], y[1], 10 * y[2]); };
    const Mapping warp = [&](const Vec3d& y) { return scene(sineWarp(2)(y)); };
    const Geometry grid = gridAround({}, Geometry(Vec3i(200, 180, 2)), Vec3d::all(0.6));
    const Transform found =
        succeed(phantom.draw(grid, scene), phantom.draw(grid, warp), optionsFor(TransformKind::Deformable));
    EXPECT_LT(phantom.error(found, sineWarp(2), {28, 24, 0.3}), 0.27);
}

TEST_P(RegisterDeformable, IgnoresUnits) {
    const Phantom phantom(2);
    const Geometry grid = sceneGrid(2);
    const Image fixed = phantom.draw(grid), moving = phantom.draw(grid, sineWarp(2));
    const auto fieldInVoxels = [&](double spacing, double gain) {
        const Geometry scaled = gridAround({}, grid, Vec3d::all(spacing));
        const Transform found = succeed(Image(Mat(fixed.mat() * gain), scaled), Image(Mat(moving.mat() * gain), scaled),
                                        optionsFor(TransformKind::Deformable));
        return Mat(toField(found, scaled, "cpu").mat()(Rect(40, 40, 53, 41)) / spacing);
    };
    const Mat usual = fieldInVoxels(2, 1);
    EXPECT_LT(cv::norm(usual, fieldInVoxels(0.0002, 1), NORM_L1) / static_cast<double>(usual.total()), 0.03);
    EXPECT_LT(cv::norm(usual, fieldInVoxels(2, 1e6), NORM_L1) / static_cast<double>(usual.total()), 0.03);
}

TEST_P(RegisterDeformable, RepeatsItsBitsWithAnyNumberOfThreads) {
    const Phantom phantom(3);
    const Image fixed = phantom.draw(sceneGrid(3)), moving = phantom.draw(sceneGrid(3), sineWarp(3));
    const int threads = getNumThreads();
    for (const Metric metric : {Metric::Auto, Metric::MutualInformation}) {
        RegistrationOptions options = optionsFor(TransformKind::Deformable);
        options.metric = metric;
        options.preset = Preset::Fast;
        Mat first;
        for (const int count : {1, 8, 1, 8, 3}) {
            setNumThreads(count);
            const Transform found = run(fixed, moving, options).transform;
            const Mat field = toField(found, fixed.geometry(), "cpu").mat();
            first = first.empty() ? field.clone() : first;
            EXPECT_EQ(cv::norm(first, field, NORM_INF), 0) << nameOf(metric) << ", " << count << " threads";
        }
    }
    setNumThreads(threads);
}

TEST_P(RegisterDeformable, HonoursLandmarksWhereImagesSayNothing) {
    const Image image = Phantom(2).draw(gridAround({}, Geometry(Size(200, 200)), Vec3d::all(1)));
    for (const TransformKind kind : {TransformKind::Deformable, TransformKind::BSpline}) {
        RegistrationOptions options = optionsFor(kind);
        options.fixedLandmarks = {{0, 0, 0}, {20, 10, 0}, {-20, 5, 0}, {0, -20, 0}, {80, 80, 0}};
        options.movingLandmarks = options.fixedLandmarks;
        options.movingLandmarks.back() = {72, 84, 0};
        const Transform found = succeed(image, image, options);
        for (size_t k = 0; k < options.fixedLandmarks.size(); ++k)
            EXPECT_LT(cv::norm(found.map(options.fixedLandmarks[k]) - options.movingLandmarks[k]), 0.5)
                << nameOf(kind) << k;
    }
}

TEST_P(RegisterDeformable, RefinesANonLinearStart) {
    const Phantom phantom(2);
    const Image fixed = phantom.draw(sceneGrid(2)), moving = phantom.draw(sceneGrid(2), sineWarp(2));
    RegistrationOptions options = optionsFor(TransformKind::BSpline);
    options.smoothness = 8;
    const Transform rough = succeed(fixed, moving, options);
    options = optionsFor(TransformKind::Deformable);
    options.initial = rough;
    const Transform found = succeed(fixed, moving, options);
    EXPECT_EQ(found.parts().size(), 4U);
    EXPECT_LT(phantom.error(found, sineWarp(2)), 0.3);
}

INSTANTIATE_TEST_SUITE_P(Devices, RegisterDeformable, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test
