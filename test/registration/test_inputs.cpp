// Masks, odd pixels, failures, bad arguments and progress.
#include "registration/phantom.hpp"

namespace opencv_test {
namespace {

using RegisterInputs = RegistrationTest;

Image noise(const Geometry& grid, int seed) {
    RNG random(seed);
    return drawFunction(grid, [&](const Vec3d&) { return random.gaussian(1); });
}

TEST_P(RegisterInputs, AMaskedBandHasNoInfluence) {
    const Phantom phantom(2);
    const Geometry grid = sceneGrid(2);
    const auto inBand = [](const Vec3d& x) { return std::abs(x[1] - 10) < 9; };
    const auto withBand = [&](const Mapping& toScene, double shift) {
        return drawFunction(grid, [&](const Vec3d& x) {
            return inBand(x) ? 5 * phantom(x + Vec3d(shift, 0, 0)) : phantom(toScene(x));
        });
    };
    const Mapping still = mappingOf(Transform()), truth = mappingOf(Transform::translation(2, {3, 1, 0}));
    RegistrationOptions options = optionsFor(TransformKind::Deformable);
    options.fixedMask = options.movingMask = drawFunction(grid, [&](const Vec3d& x) { return inBand(x) ? 0 : 1; });
    const Transform one = succeed(withBand(still, 0), withBand(truth, 6), options);
    const Transform other = succeed(withBand(still, 2), withBand(truth, -9), options);
    EXPECT_EQ(cv::norm(toField(one, grid, "cpu").mat(), toField(other, grid, "cpu").mat(), NORM_INF), 0);
    EXPECT_LT(phantom.error(one, truth), 0.3);
}

TEST_P(RegisterInputs, TakesAOneSliceMaskOnAnObliqueGrid) {
    const Phantom phantom(3);
    const Mapping truth = mappingOf(Transform::euler(3, {0.03, 0, 0.1}, {3, -2, 1}));
    Geometry slice(Vec3i(60, 60, 1));
    slice.direction = Transform::euler(3, {0.3, 0.2, 0}).jacobian({});
    RegistrationOptions options = optionsFor(TransformKind::Rigid);
    options.fixedMask = drawFunction(gridAround({}, slice, {2, 2, 2.5}), [](const Vec3d&) { return 1; });
    EXPECT_LT(phantom.error(succeed(phantom.draw(sceneGrid(3)), phantom.draw(sceneGrid(3), truth), options), truth),
              1.25);
}

TEST_P(RegisterInputs, TreatsNanAsMaskedOut) {
    const Phantom phantom(3);
    RNG random(2);
    const auto holed = [&](const Mapping& toScene) {
        return drawFunction(sceneGrid(3),
                            [&](const Vec3d& x) { return random.uniform(0, 100) == 0 ? NAN : phantom(toScene(x)); });
    };
    const Transform found =
        succeed(holed(mappingOf(Transform())), holed(sineWarp(3)), optionsFor(TransformKind::Deformable));
    EXPECT_LT(phantom.error(found, sineWarp(3)), 0.75);
}

TEST_P(RegisterInputs, TakesColourAndEveryDepth) {
    const Phantom phantom(2);
    const Mapping truth = mappingOf(Transform::euler(2, {0, 0, 0.3}, {5, 2, 0}));
    const Image fixed = phantom.draw(sceneGrid(2));
    const Mat grey = phantom.draw(sceneGrid(2), truth).mat().clone();
    for (const int depth : {CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_16F, CV_64F}) {
        Mat colour;
        merge(std::vector<Mat>{grey * 50, 100 - grey * 20, grey * 30}, colour);
        colour.convertTo(colour, depth);
        EXPECT_LT(phantom.error(succeed(fixed, Image(colour, sceneGrid(2)), optionsFor(TransformKind::Rigid)), truth),
                  0.1)
            << depth;
    }
}

TEST_P(RegisterInputs, NamesTheCauseOfAFailure) {
    for (const int dims : {2, 3}) {
        const Geometry grid = sceneGrid(dims);
        const RegistrationOptions options = optionsFor(TransformKind::Affine);
        const RegistrationResult flat =
            run(Phantom(dims).draw(grid), drawFunction(grid, [](const Vec3d&) { return 7; }), options);
        EXPECT_EQ(flat.verdict, Verdict::Failure);
        EXPECT_NE(flat.reason.find("moving image is constant"), std::string::npos) << flat.reason;
        for (int seed = 1; seed < 8; seed += 2) {
            const RegistrationResult unrelated = run(noise(grid, seed), noise(grid, seed + 1), options);
            EXPECT_EQ(unrelated.verdict, Verdict::Failure) << unrelated.reason;
            EXPECT_NE(unrelated.reason.find("unrelated"), std::string::npos) << unrelated.reason;
        }
    }
}

TEST_P(RegisterInputs, FailsOnAWrongStartThoughOutlinesMeet) {
    const Image image = Phantom(2).draw(sceneGrid(2));
    const Image rough =
        drawFunction(sceneGrid(2), [&, grain = noise(sceneGrid(2), 1).mat().clone(), k = 0](const Vec3d&) mutable {
            const float value = image.mat().ptr<float>()[k];
            return value * (1 + 0.5 * grain.ptr<float>()[k++]);
        });
    RegistrationOptions options = optionsFor(TransformKind::Rigid);
    options.initial = Transform::euler(2, {0, 0, CV_PI / 2});
    EXPECT_EQ(run(rough, rough, options).verdict, Verdict::Failure);
}

TEST_P(RegisterInputs, SeesPastPaddingAndIntoSparseImages) {
    const Phantom phantom(2);
    const Mapping truth = mappingOf(Transform::euler(2, {0, 0, 0.3}, {5, 2, 0}));
    const Image padded =
        drawFunction(sceneGrid(2), [&](const Vec3d& y) { return cv::norm(y) > 60 ? -9999 : phantom(truth(y)); });
    EXPECT_LT(phantom.error(succeed(phantom.draw(sceneGrid(2)), padded, optionsFor(TransformKind::Rigid)), truth), 0.1);

    RNG random(4);
    std::vector<Vec3d> beads(12);
    for (Vec3d& bead : beads)
        bead = {random.uniform(-90.0, 90.0), random.uniform(-90.0, 90.0), 0};
    const auto draw = [&](const Mapping& toScene) {
        return drawFunction(gridAround({}, Geometry(Size(256, 256)), Vec3d::all(1)), [&](const Vec3d& y) {
            const Vec3d x = toScene(y);
            double value = random.gaussian(0.02);
            for (const Vec3d& bead : beads)
                value += std::exp(-0.5 * (x - bead).dot(x - bead));
            return value;
        });
    };
    const Image still = draw(mappingOf(Transform()));
    EXPECT_LT(phantom.error(succeed(still, draw(truth), optionsFor(TransformKind::Rigid)), truth), 0.3);
}

TEST_P(RegisterInputs, TakesAMaskOfAnyColour) {
    const Image image = Phantom(2).draw(sceneGrid(2));
    RegistrationOptions options = optionsFor(TransformKind::Translation);
    options.fixedMask = Image(Mat(image.mat().size(), CV_8UC3, Scalar(0, 0, 255)), sceneGrid(2));
    EXPECT_LT(cv::norm(succeed(image, image, options).map({})), 0.05);
}

TEST_P(RegisterInputs, ReportsAStartWithNoOverlap) {
    const Image image = Phantom(2).draw(sceneGrid(2));
    RegistrationOptions options = optionsFor(TransformKind::Deformable);
    options.initial = Transform::translation(2, {1000, 0, 0});
    const RegistrationResult result = run(image, image, options);
    EXPECT_EQ(result.verdict, Verdict::Failure);
    EXPECT_EQ(result.stages.at(0).stopReason, StopReason::NoOverlap);
    EXPECT_LT(cv::norm(result.transform.map({}) - Vec3d(1000, 0, 0)), 1e-6);
}

TEST_P(RegisterInputs, ReportsProgressAndCanBeCancelled) {
    const Phantom phantom(2);
    const Image fixed = phantom.draw(sceneGrid(2)), moving = phantom.draw(sceneGrid(2), sineWarp(2));
    RegistrationOptions options = optionsFor(TransformKind::Deformable);
    std::vector<double> fractions;
    double limit = 2;
    options.progress = [&](const Progress& progress) {
        fractions.push_back(progress.fraction);
        return progress.fraction < limit;
    };
    const RegistrationResult whole = run(fixed, moving, options);
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_DOUBLE_EQ(fractions.back(), 1);
    ASSERT_EQ(whole.stages.size(), 3U);
    EXPECT_EQ(whole.stages[1].stopReason, StopReason::Converged);
    EXPECT_LE(whole.stages[2].finalCost, whole.stages[2].initialCost);
    EXPECT_FALSE(whole.device.empty());

    for (const double stopAt : {0.0, 0.3}) {
        limit = stopAt;
        fractions.clear();
        const RegistrationResult cut = run(fixed, moving, options);
        EXPECT_EQ(cut.verdict, Verdict::Cancelled);
        EXPECT_EQ(cut.stages.back().stopReason, StopReason::Cancelled);
        const auto reached = std::count_if(fractions.begin(), fractions.end(), [&](double f) { return f >= limit; });
        EXPECT_EQ(reached, 1);
        EXPECT_LT(phantom.error(cut.transform, sineWarp(2)), stopAt > 0 ? 1.5 : 8);
    }
}

TEST_P(RegisterInputs, RefusesBadArgumentsByName) {
    const Image flat = Phantom(2).draw(sceneGrid(2)), volume = noise(sceneGrid(3), 1);
    const auto with = [&](const std::function<void(RegistrationOptions&)>& change) {
        RegistrationOptions options = optionsFor(TransformKind::Rigid);
        change(options);
        registerImages(flat, flat, options);
    };
    EXPECT_CV_ERROR(registerImages(Image(), flat), "fixed image is empty");
    EXPECT_CV_ERROR(registerImages(flat, volume), "moving image is 3D");
    EXPECT_CV_ERROR(registerImages(volume, volume, optionsFor(TransformKind::Homography)), "needs 2D");
    EXPECT_CV_ERROR(registerImages(flat, noise(Geometry(Size(50, 2)), 1)), "too small");
    EXPECT_CV_ERROR(registerImages(flat, flat.withGeometry(gridAround({}, sceneGrid(2), Vec3d::all(0.001)))), "units");
    EXPECT_CV_ERROR(registerImages(volume, Image(sceneGrid(3), PixelType::UInt8, 1, {{5}})), "5 frames");
    EXPECT_CV_ERROR(registerImages(flat, drawFunction(sceneGrid(2), [](const Vec3d&) { return NAN; })),
                    "no finite value");
    EXPECT_CV_ERROR(with([](auto& o) { o.fixedMask = Image(Mat::zeros(9, 9, CV_8U)); }), "fixed mask is empty");
    EXPECT_CV_ERROR(with([](auto& o) { o.smoothness = 0; }), "smoothness");
    EXPECT_CV_ERROR(with([](auto& o) { o.fixedLandmarks.resize(2); }), "2 fixed landmarks");
    EXPECT_CV_ERROR(with([](auto& o) { o.initial = Transform::translation(3, {}); }), "initial transform is 3D");
    EXPECT_CV_ERROR(with([](auto& o) { o.device = "opencl:99"; }), "opencl:99");
}

INSTANTIATE_TEST_SUITE_P(Devices, RegisterInputs, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test
