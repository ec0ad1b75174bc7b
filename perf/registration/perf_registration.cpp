#include "../transform/motions.hpp"

namespace opencv_test {
namespace {

class Registration : public Motions {
protected:
    void measure(oclreg::TransformKind kind, Motion motion) {
        const oclreg::Image fixed = oclreg::gaussian(noise(CV_32F), Vec3d::all(3));
        const oclreg::Image moving = oclreg::resample(fixed, motion(fixed.geometry()), fixed.geometry());
        oclreg::RegistrationOptions options;
        options.transform = kind;
        options.device = device();
        oclreg::RegistrationResult result;
        TEST_CYCLE_N(3) result = oclreg::registerImages(fixed, moving, options);
        EXPECT_EQ(result.verdict, oclreg::Verdict::Success);
        SANITY_CHECK_NOTHING();
    }
};

PERF_TEST_P(Registration, rigid, FILTER_WORKLOADS) {
    measure(oclreg::TransformKind::Rigid, turn);
}

PERF_TEST_P(Registration, deformable, FILTER_WORKLOADS) {
    measure(oclreg::TransformKind::Deformable, spline);
}

} // namespace
} // namespace opencv_test
