#include "../filter/workload.hpp"

namespace opencv_test {
namespace {

PERF_TEST_P(Filters, pyramid, FILTER_WORKLOADS) {
    const oclreg::Image src = noise(CV_32F);
    oclreg::PyramidOptions options;
    options.device = device();
    TEST_CYCLE() wait(oclreg::pyramid(src, options).back());
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
