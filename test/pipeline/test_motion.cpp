#include "registration/phantom.hpp"

namespace opencv_test {
namespace {

class Motion : public RegistrationTest {
protected:
    MotionOptions options() const {
        MotionOptions options;
        options.device = GetParam();
        return options;
    }

    static Transform poseOf(int dims, double size) {
        return Transform::euler(dims, Vec3d(dims == 3 ? 0.01 : 0, dims == 3 ? -0.015 : 0, 0.02) * size,
                                Vec3d(1.3, -0.8, dims == 3 ? 0.6 : 0) * size);
    }

    /// The scene after `motion`, with noise and its own brightness.
    Image frameOf(const Phantom& scene, const Geometry& grid, const Transform& motion, double noise = 0.01) {
        Mat values = scene.draw(grid, mappingOf(motion.inverse())).mat(), added = values.clone();
        random.fill(added, RNG::NORMAL, 0, noise);
        return Image(Mat((values + added) * random.uniform(50.0, 200.0) + 1000), grid);
    }

    RNG random{5};
};

TEST_P(Motion, FollowsKnownMotionToAFractionOfAVoxel) {
    for (const int dims : {2, 3}) {
        if (dims == 3 && GetParam() != "cpu")
            continue; // The same kernels as in registration, which take PoCL long to compile.
        const Phantom scene(dims);
        const Geometry grid = sceneGrid(dims);
        const size_t launches = launchCount();
        MotionTracker tracker(scene.draw(grid), options());
        for (const double size : {0.0, 1.0, 2.5, 2.4, 4.0, 5.5, 3.0}) {
            const Transform truth = poseOf(dims, size);
            const FrameMotion motion = tracker.track(frameOf(scene, grid, truth));
            EXPECT_EQ(motion.status, FrameStatus::Tracked) << size;
            EXPECT_LT(scene.error(motion.transform, mappingOf(truth.inverse())), 0.05 * grid.spacing[0]) << size;
            const Transform told = Transform::euler(dims, motion.angles, motion.translation, grid.center());
            EXPECT_LT(cv::norm(told.matrix() - motion.transform.matrix()), 1e-9);
        }
        EXPECT_EQ(launchCount() > launches, GetParam() != "cpu");
    }
}

TEST_P(Motion, KeepsItsReferenceWhenACameraRefillsTheMatrix) {
    const Phantom scene(2);
    const Geometry grid = sceneGrid(2);
    const Mat camera = scene.draw(grid).mat();
    MotionTracker tracker(Image(camera, grid), options());
    const Transform far = Transform::euler(2, {0, 0, 2.8}, {-9, 7, 0});
    frameOf(scene, grid, far).mat().copyTo(camera);
    const FrameMotion motion = tracker.track(Image(camera, grid));
    EXPECT_EQ(motion.status, FrameStatus::Recovered);
    EXPECT_LT(scene.error(motion.transform, mappingOf(far.inverse())), 0.1);
}

TEST_P(Motion, RecoversFromAJumpAndFromBlankFrames) {
    const Phantom scene(2);
    const Geometry grid = sceneGrid(2);
    MotionTracker tracker(scene.draw(grid), options());
    const Transform near = poseOf(2, 2), far = Transform::euler(2, {0, 0, 1.2}, {-17, 14, 0});
    const auto expectFrame = [&](const Image& frame, FrameStatus status, const Transform& truth) {
        FrameMotion motion = tracker.track(frame);
        EXPECT_EQ(motion.status, status);
        EXPECT_LT(scene.error(motion.transform, mappingOf(truth.inverse())), 0.1);
        return motion;
    };
    expectFrame(frameOf(scene, grid, near), FrameStatus::Tracked, near);
    EXPECT_GT(expectFrame(frameOf(scene, grid, far), FrameStatus::Recovered, far).step, 20);
    for (const double blank : {0.0, static_cast<double>(NAN)})
        expectFrame(drawFunction(grid, [&](const Vec3d&) { return blank; }), FrameStatus::Lost, far);
    expectFrame(drawFunction(grid, [&](const Vec3d&) { return random.gaussian(1); }), FrameStatus::Lost, far);
    expectFrame(frameOf(scene, grid, near), FrameStatus::Recovered, near);
    EXPECT_LT(expectFrame(frameOf(scene, grid, near), FrameStatus::Tracked, near).step, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Devices, Motion, testing::ValuesIn(testDevices()));

TEST(MotionOnCpu, TakesAMaskAnotherGridAndAnyLinearKind) {
    const Phantom scene(2), other(2, 2);
    const Geometry grid = sceneGrid(2), coarse = gridAround({3, -2, 0}, Geometry(Size(100, 90)), Vec3d::all(1.4));
    const Transform truth = Transform::affine(2, Matx33d(1.02, 0.01, 0, -0.02, 0.99, 0, 0, 0, 1), {1, -1.5, 0});
    // The upper half does not move.
    const auto halves = [&](const Transform& back) {
        return [&, back](const Vec3d& y) { return y[1] < -10 ? other(y) : scene(back.map(y)); };
    };
    MotionOptions options;
    options.transform = TransformKind::Affine;
    options.mask = drawFunction(grid, [](const Vec3d& y) { return y[1] > -4 ? 1 : 0; });
    MotionTracker tracker(drawFunction(grid, halves(Transform())), options);
    for (const Geometry& own : {grid, coarse})
        EXPECT_LT(scene.error(tracker.track(drawFunction(own, halves(truth.inverse()))).transform,
                              mappingOf(truth.inverse())),
                  0.2);
}

TEST(MotionOnCpu, CorrectsASeries) {
    const Phantom scene(2);
    const Geometry grid = sceneGrid(2);
    const Image series(grid, PixelType::Float32, 1, {{4, 0.25}});
    const auto frameIn = [&](const Image& image, int k) {
        return Mat(grid.size[1], grid.size[0], CV_32F, image.mat(Access::ReadWrite).ptr(k));
    };
    for (int k = 0; k < 4; ++k)
        scene.draw(grid, [&](const Vec3d& y) { return y - Vec3d(2, -1, 0) * k; }).mat().copyTo(frameIn(series, k));
    MotionOptions options;
    options.referenceFrame = 2;
    const MotionResult result = correctMotion(series, Image(), options);
    ASSERT_EQ(result.frames.size(), 4U);
    EXPECT_EQ(result.corrected.frameAxes().at(0).spacing, 0.25);
    for (int k = 0; k < 4; ++k) {
        EXPECT_LT(cv::norm(result.frames[k].translation - Vec3d(2, -1, 0) * (k - 2)), 0.03);
        EXPECT_LT(cv::norm(frameIn(result.corrected, k), frameIn(series, 2), NORM_INF), 0.03);
    }

    options.referenceFrame = 4;
    EXPECT_CV_ERROR(correctMotion(series, Image(), options), "the frames are 0 to 3");
    EXPECT_CV_ERROR(correctMotion(series, series), "the reference has 4 frames");
    EXPECT_CV_ERROR(correctMotion(series, Image(Mat::zeros(50, 50, CV_8U))), "the reference is blank");
    options.transform = TransformKind::Deformable;
    EXPECT_CV_ERROR(MotionTracker(scene.draw(grid), options), "linear transforms");
}

TEST(MotionOnCpu, RegistrationFeedsTheResampler) {
    const Phantom scene(2);
    const Image fixed = scene.draw(sceneGrid(2));
    const Image moving = scene.draw(sceneGrid(2, {4, 4, 0}), [](const Vec3d& y) { return y - Vec3d(5, 3, 0); });
    RegistrationOptions options;
    options.transform = TransformKind::Translation;
    const auto registration = std::make_shared<Registration>(options);
    const auto resampler = std::make_shared<Resampler>();
    registration->connect(moving);
    registration->connect(fixed, "fixed");
    resampler->connect(moving);
    resampler->connect(registration, "transform");
    resampler->connect(fixed, "reference");
    Pipeline(resampler, "cpu").update();
    EXPECT_EQ(registration->result().verdict, Verdict::Success);
    EXPECT_LT(cv::norm(resampler->image().mat(), fixed.mat(), NORM_INF), 0.03);
}

} // namespace
} // namespace opencv_test
