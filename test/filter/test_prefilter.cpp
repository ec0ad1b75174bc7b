#include "filter/reference.hpp"

namespace opencv_test {
namespace {

/// The spline of the coefficients must pass through the image's values.
void expectInterpolation(const Image& src, int order) {
    const std::vector<double> samples[] = {{1}, {1}, {1, 6, 1}, {1, 4, 1}, {1, 76, 230, 76, 1}, {1, 26, 66, 26, 1}};
    for (const std::string& device : testDevices()) {
        Mat values = valuesMadeOn(device, bsplinePrefilter(src, order, device));
        for (int axis = 0; axis < src.geometry().dims; ++axis)
            values = convolve(values, src, axis, samples[order], BORDER_REFLECT_101) / cv::sum(samples[order])[0];
        EXPECT_LT(worstError(values, valuesOf(src)), 5e-4) << device << ", order " << order << ", " << src;
    }
}

TEST(BSplinePrefilter, InterpolatesAtEveryOrder) {
    for (int order = 0; order <= 5; ++order)
        expectInterpolation(randomImage(Geometry(Vec3i(67, 60, 5))), order);
}

TEST(BSplinePrefilter, ShortAxes) {
    for (const Vec3i& size : {Vec3i(1, 1, 1), Vec3i(2, 3, 1), Vec3i(1, 2, 21), Vec3i(20, 22, 3), Vec3i(33, 32, 34)})
        expectInterpolation(randomImage(Geometry(size)), 5);
}

TEST(BSplinePrefilter, LongLines) {
    for (const Size size : {Size(9001, 3), Size(19, 2500), Size(2, 9001)})
        expectInterpolation(randomImage(Geometry(size)), 5);
}

TEST(BSplinePrefilter, ChannelsAndFrames) {
    for (const int channels : {2, 3, 4, 17})
        expectInterpolation(randomImage(Geometry(Vec3i(13, 7, 3)), PixelType::Int16, channels, 2), 3);
}

TEST(BSplinePrefilter, RefusesOtherOrders) {
    EXPECT_CV_ERROR(bsplinePrefilter(randomImage(Geometry(Size(4, 4))), 6), "order 0 to 5, not 6");
}

} // namespace
} // namespace opencv_test
