#include "test_precomp.hpp"

namespace opencv_test {
namespace {

TEST(ImageResidency, WriteOnDeviceReachesTheWrappedMat) {
    SKIP_WITHOUT_OPENCL();
    const ocl::OpenCLExecutionContext context = createContext();
    Mat pixels(4, 5, CV_32F, Scalar(1));
    const Image image(pixels);
    detail::Launcher launcher(context, "test", "kernel void f(global float* a) { a[get_global_id(0)] += 2; }", "", "f");
    launcher.setBuffer(0, image.umat(context, Access::ReadWrite), true);
    launcher.run({20, 1, 1}, {});
    EXPECT_EQ(sum(image.umat(createContext()).getMat(ACCESS_READ))[0], 60);
    image.flush();
    EXPECT_EQ(sum(pixels)[0], 60);
}

} // namespace
} // namespace opencv_test
