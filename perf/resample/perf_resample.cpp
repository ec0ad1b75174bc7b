#include "../transform/motions.hpp"

namespace opencv_test {
namespace {

class Resampling : public Motions {
protected:
    void measure(oclreg::Interpolation interpolation, int type, Motion motion) {
        const oclreg::Image src = noise(type);
        const oclreg::Transform transform = motion(src.geometry());
        oclreg::ResampleOptions options;
        options.interpolation = interpolation;
        options.device = device();
        TEST_CYCLE() wait(oclreg::resample(src, transform, src.geometry(), options));
        SANITY_CHECK_NOTHING();
    }
};

PERF_TEST_P(Resampling, nearest, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::Nearest, CV_32F, turn);
}

PERF_TEST_P(Resampling, linear, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::Linear, CV_32F, turn);
}

PERF_TEST_P(Resampling, colour, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::Linear, CV_8UC3, turn);
}

PERF_TEST_P(Resampling, cubic, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::BSpline, CV_32F, turn);
}

PERF_TEST_P(Resampling, label, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::Label, CV_8U, turn);
}

PERF_TEST_P(Resampling, throughSpline, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::Linear, CV_32F, spline);
}

PERF_TEST_P(Resampling, throughField, FILTER_WORKLOADS) {
    measure(oclreg::Interpolation::Linear, CV_32F, field);
}

PERF_TEST_P(Resampling, matrices, FILTER_WORKLOADS) {
    const oclreg::Image src = noise(CV_32F);
    const oclreg::Transform transform = turn(src.geometry());
    oclreg::ResampleOptions options;
    options.device = device();
    Mat dst;
    TEST_CYCLE() oclreg::resample(src.mat(), dst, transform, oclreg::Geometry(), options);
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
