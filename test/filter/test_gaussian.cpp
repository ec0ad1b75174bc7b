#include "filter/reference.hpp"

#include <cmath>

namespace opencv_test {
namespace {

/// The response that defines the recursive Gaussian, at z sigmas.
double deriche(double z) {
    return (1.3530 * std::cos(0.6681 * z) + 1.8151 * std::sin(0.6681 * z)) * std::exp(-1.3932 * z) +
           (-0.3531 * std::cos(2.0787 * z) + 0.0902 * std::sin(2.0787 * z)) * std::exp(-1.3732 * z);
}

std::vector<double> dericheTaps(double sigma) {
    std::vector<double> taps;
    for (int j = -cvCeil(12 * sigma); j <= cvCeil(12 * sigma); ++j)
        taps.push_back(deriche(std::abs(j) / sigma));
    Mat(taps) /= cv::sum(taps)[0];
    return taps;
}

void expectConvolution(const Image& src, const Vec3d& sigma) {
    Mat expected = valuesOf(src);
    for (int axis = 0; axis < src.geometry().dims; ++axis)
        if (sigma[axis] > 0)
            expected = convolve(expected, src, axis, dericheTaps(sigma[axis] / src.geometry().spacing[axis]),
                                BORDER_REPLICATE);
    for (const std::string& device : testDevices())
        EXPECT_LT(worstError(valuesMadeOn(device, gaussian(src, sigma, device)), expected), 5e-4)
            << device << ", sigma " << sigma << ", " << src;
}

Image imageOfLine(const Mat& line, int axis) {
    const Mat rows = repeat(line, 3, 1);
    return Image(axis == 0 ? rows : Mat(rows.t()));
}

TEST(Gaussian, IsTheConvolutionInMillimetres) {
    Geometry geometry(Vec3i(70, 37, 9));
    geometry.spacing = {0.5, 1.25, 3};
    for (const Vec3d& sigma : {Vec3d(0.3, 0.3, 0.3), Vec3d(2, 2, 2), Vec3d(20, 0, 7), Vec3d(0, 5, 0), Vec3d()})
        expectConvolution(randomImage(geometry), sigma);
}

TEST(Gaussian, RandomShapes) {
    RNG rng(7);
    for (int trial = 0; trial < 20; ++trial) {
        const auto side = [&] { return rng.uniform(0, 2) ? rng.uniform(1, 5) : rng.uniform(1, 40); };
        const Geometry geometry = trial % 2 ? Geometry(Size(side(), side())) : Geometry(Vec3i(side(), side(), side()));
        expectConvolution(randomImage(geometry, PixelType::Float32, 1 + trial % 4, 1 + trial % 3),
                          Vec3d::all(rng.uniform(0.2, 3.0)));
    }
}

TEST(Gaussian, LongLines) {
    expectConvolution(randomImage(Geometry(Size(9001, 2))), {40, 0, 0});
    expectConvolution(randomImage(Geometry(Size(18, 1100))), {0, 40, 0});
    // The CPU cuts these into chunks, and looks only a little past each.
    for (const double sigma : {0.5, 2.0, 12.0, 37.0}) {
        expectConvolution(randomImage(Geometry(Size(1025, 2))), {sigma, 0, 0});
        expectConvolution(randomImage(Geometry(Size(18, 1025))), {0, sigma, 0});
    }
}

TEST(Gaussian, FarApartSlices) {
    const Mat line = randomImage(Geometry(Size(1, 300))).mat(), smooth = gaussian(Image(line), 3, "cpu").mat();
    const Image volume(repeat(line, 1, 256 * 256).reshape(1, {300, 256, 256}));
    for (const std::string& device : testDevices()) {
        const Mat result = gaussian(volume, Vec3d(0, 0, 3), device).mat().reshape(1, {300, 256 * 256});
        EXPECT_LT(worstError(result, repeat(smooth, 1, 256 * 256)), 1e-4) << device;
    }
}

TEST(Gaussian, OtherPixelTypes) {
    for (const PixelType type : {PixelType::UInt8, PixelType::Float16, PixelType::Float64})
        expectConvolution(randomImage(Geometry(Size(35, 6)), type), Vec3d::all(1.5));
}

TEST(Gaussian, LargeSigmaKeepsItsAccuracy) {
    for (const double sigma : {300.0, 10000.0}) {
        // A step gives the running sum of the response.
        constexpr int half = 20000;
        const std::vector<double> taps = dericheTaps(sigma);
        Mat_<double> step(1, 2 * half), expected(1, 2 * half);
        double sum = 0;
        for (int i = 0, k = 0; i < 2 * half; ++i) {
            for (; k < std::min(i - half + static_cast<int>(taps.size() / 2) + 1, static_cast<int>(taps.size())); ++k)
                sum += taps[k];
            step(i) = i >= half;
            expected(i) = sum;
        }
        for (const std::string& device : testDevices())
            for (int axis = 0; axis < 2; ++axis) {
                Vec3d sigmas;
                sigmas[axis] = sigma;
                EXPECT_LT(worstError(valuesMadeOn(device, gaussian(imageOfLine(step, axis), sigmas, device)),
                                     valuesOf(imageOfLine(expected, axis))),
                          1e-4)
                    << device << ", sigma " << sigma << ", axis " << axis;
            }
    }
}

TEST(Gaussian, DerivativesOfAParabola) {
    Mat_<float> parabola(1, 121);
    for (int x = 0; x < parabola.cols; ++x)
        parabola(x) = static_cast<float>((x - 50) * (x - 50)) / 4;
    for (const std::string& device : testDevices())
        for (const double sigma : {1e-6, 0.7, 3.0})
            for (int axis = 0; axis < 2; ++axis) {
                GaussianOptions options;
                options.device = device;
                const auto at60 = [&](int order) {
                    options.order = order;
                    const Image result = gaussianAlong(imageOfLine(parabola, axis), axis, sigma, options);
                    return valuesMadeOn(device, result).at<double>(axis == 0 ? 60 : 180);
                };
                EXPECT_NEAR(at60(1), 5, 1e-3) << device << ", sigma " << sigma;
                EXPECT_NEAR(at60(2), 0.5, 1e-3) << device << ", sigma " << sigma;
                options.normalizeAcrossScale = true;
                EXPECT_NEAR(at60(2), 0.5 * sigma * sigma, 1e-3) << device << ", sigma " << sigma;
            }
}

TEST(Gaussian, NamesBadArguments) {
    const Image image = randomImage(Geometry(Size(4, 4)));
    EXPECT_CV_ERROR(gaussian(image, -1), "sigma along x is -1");
    EXPECT_CV_ERROR(gaussian(image, Vec3d(1, NAN, 1)), "sigma along y");
    EXPECT_CV_ERROR(gaussian(image, 1e5), "0 to 10000 voxels");
    EXPECT_CV_ERROR(gaussian(Image(), 1), "empty");
    EXPECT_CV_ERROR(gaussianAlong(image, 2, 1), "no axis 2");
    EXPECT_CV_ERROR(gaussianAlong(image, 0, 0), "must be positive");
    GaussianOptions options;
    options.order = 3;
    EXPECT_CV_ERROR(gaussianAlong(image, 0, 1, options), "0, 1 or 2, not 3");
}

} // namespace
} // namespace opencv_test
