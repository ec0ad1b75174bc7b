#include "filter/reference.hpp"

namespace opencv_test {
namespace {

TEST(Pyramid, LevelsOfARampLieWhereTheirGeometrySays) {
    Geometry geometry(Vec3i(101, 9, 3));
    geometry.spacing = {0.5, 1, 3};
    geometry.origin = {7, -3, 2};
    Mat ramp(std::vector<int>{3, 9, 101}, CV_16S);
    for (int k = 0; k < 3 * 9 * 101; ++k)
        ramp.ptr<short>()[k] = static_cast<short>(k % 101);
    for (const std::string& device : testDevices()) {
        PyramidOptions options;
        options.device = device;
        const std::vector<Image> levels = pyramid(Image(ramp, geometry), options);
        ASSERT_EQ(levels.size(), 3U);
        EXPECT_EQ(levels[0].geometry().size, Vec3i(25, 2, 1));
        EXPECT_EQ(levels[0].geometry().spacing, Vec3d(2, 4, 9));
        EXPECT_EQ(levels[0].geometry().origin, Vec3d(7.75, -1.5, 5));
        EXPECT_NEAR(valuesMadeOn(device, levels[0]).at<double>(12), 49.5, 1e-3);
        EXPECT_NEAR(valuesMadeOn(device, levels[1]).at<double>(12), 24.5, 1e-3);
        EXPECT_EQ(worstError(valuesMadeOn(device, levels[2]), valuesOf(Image(ramp))), 0);
    }
}

TEST(Pyramid, FollowsFreeSchedules) {
    const Image src = randomImage(Geometry(Size(30, 21)), PixelType::Float32, 2, 2);
    for (const std::string& device : testDevices()) {
        PyramidOptions options;
        options.device = device;
        options.factors = {{1, 1, 1}, {3, 1, 1}, {2, 5, 1}};
        options.sigmas = {{1, 2, 0}, {0, 0, 0}, {0.5, 3, 0}};
        options.useShrink = true;
        const std::vector<Image> levels = pyramid(src, options);
        ASSERT_EQ(levels.size(), 3U);
        for (size_t k = 0; k < levels.size(); ++k)
            EXPECT_LT(worstError(valuesMadeOn(device, levels[k]),
                                 valuesOf(shrink(gaussian(src, options.sigmas[k]), options.factors[k]))),
                      1e-4);
    }
}

TEST(Pyramid, FillsVectorsOfMatrices) {
    const Mat pixels = randomImage(Geometry(Size(30, 21)), PixelType::UInt8, 3).mat();
    const std::vector<Image> expected = pyramid(Image(pixels));
    std::vector<Mat> onHost;
    std::vector<UMat> onDevice;
    pyramid(pixels, onHost);
    pyramid(pixels, onDevice);
    for (size_t k = 0; k < expected.size(); ++k) {
        EXPECT_EQ(worstError(valuesOf(Image(onHost.at(k))), valuesOf(expected[k])), 0);
        EXPECT_LT(worstError(valuesOf(Image(onDevice.at(k))), valuesOf(expected[k])), 1e-4);
    }
}

TEST(Pyramid, NamesBadSchedules) {
    const Image src = randomImage(Geometry(Size(8, 8)));
    PyramidOptions options;
    options.levels = 0;
    EXPECT_CV_ERROR(pyramid(src, options), "1 to 31 levels, not 0");
    options.factors.assign(1, Vec3i(2, 0, 1));
    EXPECT_CV_ERROR(pyramid(src, options), "factor along y is 0");
    options.sigmas.resize(2);
    EXPECT_CV_ERROR(pyramid(src, options), "factors for 1 levels, but sigmas for 2");
}

} // namespace
} // namespace opencv_test
