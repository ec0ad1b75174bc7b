// The sizes and devices on which the filters, the pyramid and the sampler are timed.
#pragma once

#include "perf_precomp.hpp"

namespace opencv_test {

/// The parameters are a width, a height, a depth (1 for 2D) and a device name.
class Filters : public perf::TestBaseWithParam<tuple<tuple<int, int, int>, std::string>> {
protected:
    std::string device() const { return get<1>(GetParam()); }

    /// Skips the test if its device is missing.
    oclreg::Image noise(int type) const {
        if (device() != "cpu" && oclreg::listDevices().empty())
            throw cvtest::SkipTestException("no OpenCL device");
        const auto size = get<0>(GetParam());
        const int width = get<0>(size), height = get<1>(size), depth = get<2>(size);
        Mat pixels(depth > 1 ? std::vector<int>{depth, height, width} : std::vector<int>{height, width}, type);
        randu(pixels, Scalar::all(0), Scalar::all(100));
        return oclreg::Image(pixels);
    }

    static void wait(const oclreg::Image& result) {
        if (!result.home().empty())
            ocl::Queue(result.home().getQueue()).finish();
    }
};

#define FILTER_WORKLOADS                                                                                               \
    testing::Combine(testing::Values(make_tuple(2048, 2048, 1), make_tuple(256, 256, 256), make_tuple(301, 217, 181)), \
                     testing::Values(std::string("cpu"), std::string("opencl")))

} // namespace opencv_test
