#include "registration/phantom.hpp"
#include "size/fixture.hpp"

namespace opencv_test {
namespace {

class RegisterBudget : public RegistrationTest {
protected:
    /// The bytes that an impossible budget is told it lacks.
    static size_t leastBudget(const Image& fixed, const Image& moving, RegistrationOptions options) {
        options.memoryBudget = 1;
        const size_t launches = launchCount();
        try {
            registerImages(fixed, moving, options);
        } catch (const cv::Exception& error) {
            EXPECT_EQ(launchCount(), launches);
            return std::stoull(error.err.substr(std::string("the registration needs at least ").size()));
        }
        return 0;
    }

    const Phantom phantom{2};
    const Geometry grid = gridAround({}, Geometry(Size(532, 484)), Vec3d::all(0.25));
    const Image fixed = phantom.draw(grid), moving = phantom.draw(grid, sineWarp(2));
};

TEST_P(RegisterBudget, SkipsFineLevelsAndSaysSo) {
    RegistrationOptions options = optionsFor(TransformKind::Deformable);
    options.preset = Preset::Fast;
    options.fixedMask = Image(Mat1b(grid.size[1], grid.size[0], uchar{1}), grid);
    options.memoryBudget = leastBudget(fixed, moving, options) + 30000000;
    RegistrationResult result;
    EXPECT_LE(deviceBytesOf(GetParam(), [&] { result = run(fixed, moving, options); }), options.memoryBudget);
    EXPECT_EQ(result.skippedLevels, 2);
    EXPECT_NE(result.reason.find("memory budget"), std::string::npos);
    EXPECT_EQ(result.fixed.geometry().size, grid.size);
    EXPECT_LT(phantom.error(result.transform, sineWarp(2)), 0.5);
}

TEST_P(RegisterBudget, TheNeedThatARefusalNamesIsEnough) {
    RegistrationOptions options = optionsFor(TransformKind::Affine);
    options.memoryBudget = leastBudget(fixed, moving, options);
    EXPECT_LE(deviceBytesOf(GetParam(), [&] { succeed(fixed, moving, options); }), options.memoryBudget);
    --options.memoryBudget;
    EXPECT_CV_ERROR(registerImages(fixed, moving, options), "of device memory");
}

INSTANTIATE_TEST_SUITE_P(Devices, RegisterBudget, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test
