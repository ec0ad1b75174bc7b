#include "workload.hpp"

namespace opencv_test {
namespace {

using namespace cv::oclreg;

PERF_TEST_P(Filters, cast, FILTER_WORKLOADS) {
    const Image src = noise(CV_16S);
    TEST_CYCLE() wait(cast(src, PixelType::Float32, device()));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Filters, shrink, FILTER_WORKLOADS) {
    const Image src = noise(CV_32F);
    TEST_CYCLE() wait(shrink(src, 2, device()));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Filters, gaussian, FILTER_WORKLOADS) {
    const Image src = noise(CV_32F);
    TEST_CYCLE() wait(gaussian(src, 4, device()));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Filters, gaussianAlong, FILTER_WORKLOADS) {
    const Image src = noise(CV_32F);
    GaussianOptions options;
    options.order = 1;
    options.device = device();
    TEST_CYCLE() wait(gaussianAlong(src, 0, 4, options));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Filters, bsplinePrefilter, FILTER_WORKLOADS) {
    const Image src = noise(CV_32F);
    TEST_CYCLE() wait(bsplinePrefilter(src, 3, device()));
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
