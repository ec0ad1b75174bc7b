#include "test_precomp.hpp"

#include <cmath>

namespace opencv_test {
namespace {

using Sizes = std::vector<int>;

Mat flat(const Mat& m) {
    return m.reshape(1, Sizes{1, static_cast<int>(m.total()) * m.channels()});
}

Mat randomTensor(const Sizes& sizes, double low, double high, int type = CV_32F) {
    Mat m(sizes, type);
    RNG(m.total()).fill(flat(m), RNG::UNIFORM, low, high);
    return m;
}

double difference(const Mat& a, const Mat& b) {
    return checkRange(flat(a)) && a.total() * a.channels() == b.total() * b.channels()
               ? cv::norm(flat(a), flat(b), NORM_INF)
               : INFINITY;
}

double kernelAt(double distance, bool cubic) {
    const double d = std::abs(distance), a = -0.75;
    if (!cubic)
        return std::max(1 - d, 0.0);
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

/// The definition, in doubles: a sum of kernels over the voxels of the extended image.
double reference(const float* plane, const Sizes& size, const std::vector<double>& point,
                 const SamplerOptions& options) {
    const int mirror = options.alignCorners ? BORDER_REFLECT_101 : BORDER_REFLECT;
    const int borders[] = {BORDER_CONSTANT, BORDER_REPLICATE, mirror};
    const bool cubic = options.interpolation == SamplerInterpolation::Cubic;
    const int bits = cubic ? 2 : 1;
    double sum = 0;
    for (int tap = 0; tap < 1 << bits * size.size(); ++tap) {
        double weight = 1;
        int offset = 0;
        for (int axis = static_cast<int>(size.size()) - 1; axis >= 0; --axis) {
            double x = point[axis];
            if (options.normalized)
                x = options.alignCorners ? (x + 1) / 2 * (size[axis] - 1) : ((x + 1) * size[axis] - 1) / 2;
            x = options.interpolation == SamplerInterpolation::Nearest ? std::nearbyint(x) : x;
            const int index = cvFloor(x) + (tap >> bits * axis) % (2 * bits) - (bits - 1);
            const int within = borderInterpolate(index, size[axis], borders[static_cast<int>(options.border)]);
            weight *= within < 0 ? 0 : kernelAt(x - index, cubic);
            offset = offset * size[axis] + std::max(within, 0);
        }
        sum += weight * plane[offset];
    }
    return sum;
}

/// Checks the values against the definition, the point gradient against its finite differences, and the image gradient
/// against the transpose of the linear map from images to values.
void expectDefinition(const Sizes& imageSizes, const Sizes& pointSizes, SamplerOptions options) {
    const int dims = pointSizes.back(), batch = imageSizes[0], channels = imageSizes[1];
    const Sizes size(imageSizes.rbegin(), imageSizes.rbegin() + dims);
    const Mat images = randomTensor(imageSizes, -1, 1);
    const Mat points = options.normalized ? randomTensor(pointSizes, -3.2, 3.2) : randomTensor(pointSizes, -4, 9);
    const int count = static_cast<int>(points.total()) / dims / batch;
    const int voxels = static_cast<int>(images.total()) / batch / channels;
    Sizes resultSizes(pointSizes.begin(), pointSizes.end() - 1);
    resultSizes.insert(resultSizes.begin() + 1, channels);
    const Mat pull = randomTensor(resultSizes, -1, 1);

    Mat_<float> values(1, batch * channels * count), byImages = Mat::zeros(flat(images).size(), CV_32F);
    Mat_<float> byPoints = Mat::zeros(flat(points).size(), CV_32F);
    for (int k = 0; k < values.cols; ++k) {
        const int plane = k / count, first = (plane / channels * count + k % count) * dims;
        const float* image = images.ptr<float>() + plane * voxels;
        const std::vector<double> point(points.ptr<float>() + first, points.ptr<float>() + first + dims);
        const double value = reference(image, size, point, options), weight = pull.ptr<float>()[k];
        values(k) = static_cast<float>(value);
        for (int axis = 0; axis < dims; ++axis) {
            std::vector<double> moved = point;
            moved[axis] += 1e-8;
            byPoints(first + axis) +=
                static_cast<float>(weight * (reference(image, size, moved, options) - value) / 1e-8);
        }
        std::vector<float> impulse(voxels);
        for (int voxel = 0; voxel < voxels; impulse[voxel++] = 0) {
            impulse[voxel] = 1;
            byImages(plane * voxels + voxel) +=
                static_cast<float>(weight * reference(impulse.data(), size, point, options));
        }
    }

    for (const std::string& device : testDevices()) {
        SCOPED_TRACE(format("%s, %dD, border %d, normalized %d, aligned %d", device.c_str(), dims,
                            static_cast<int>(options.border), options.normalized, options.alignCorners));
        options.device = device;
        const size_t launches = launchCount();
        Mat result, imageGradient, pointGradient;
        sample(images, points, result, options);
        sampleGradients(images, points, pull, imageGradient, pointGradient, options);
        EXPECT_EQ(launchCount() > launches, device != "cpu");
        EXPECT_TRUE(result.size == pull.size && imageGradient.size == images.size && pointGradient.size == points.size);
        EXPECT_LT(difference(result, values), 1e-5);
        EXPECT_LT(difference(imageGradient, byImages), 3e-5);
        EXPECT_LT(difference(pointGradient, byPoints), 1e-4);
    }
}

TEST(Sampler, MatchesItsDefinition) {
    SamplerOptions options;
    for (const SamplerBorder border : {SamplerBorder::Zero, SamplerBorder::Edge, SamplerBorder::Mirror})
        for (int convention = 0; convention < 4; ++convention) {
            options.border = border;
            options.normalized = convention / 2 == 1;
            options.alignCorners = convention % 2 == 1;
            expectDefinition({2, 3, 4, 7}, {2, 9, 19, 2}, options);
            expectDefinition({1, 1, 1, 5}, {1, 50, 2}, options);
            expectDefinition({2, 2, 3, 4, 5}, {2, 5, 3, 17, 3}, options);
            expectDefinition({1, 1, 2, 3, 1}, {1, 1, 1, 70, 3}, options);
        }
}

TEST(Sampler, Nearest) {
    SamplerOptions options;
    options.interpolation = SamplerInterpolation::Nearest;
    expectDefinition({2, 3, 4, 7}, {2, 9, 19, 2}, options);
}

TEST(Sampler, Cubic) {
    SamplerOptions options;
    options.interpolation = SamplerInterpolation::Cubic;
    expectDefinition({2, 2, 4, 7}, {2, 9, 19, 2}, options);
    expectDefinition({1, 2, 1, 2}, {1, 50, 2}, options);
    options.border = SamplerBorder::Edge;
    expectDefinition({1, 1, 2, 3, 4}, {1, 40, 3}, options);
    options.border = SamplerBorder::Mirror;
    for (const bool aligned : {false, true}) {
        options.normalized = options.alignCorners = aligned;
        expectDefinition({1, 1, 4, 7}, {1, 9, 19, 2}, options);
    }
}

TEST(Sampler, IsExactOnBordersAndFarOut) {
    const Mat image = Mat_<float>({2, 3}, {1, 2, 3, 4, NAN, 6});
    const std::vector<Vec2f> points{{2, -0.5F}, {3, 0}, {2, 1}, {1, 2}, {NAN, 0}, {1e30F, 0}, {0, -INFINITY}};
    for (const std::string& device : testDevices()) {
        SamplerOptions options;
        options.device = device;
        std::vector<float> values;
        sample(image, points, values, options);
        EXPECT_EQ(values, (std::vector<float>{1.5, 0, 6, 0, 0, 0, 0})) << device;
        options.border = SamplerBorder::Edge;
        sample(Mat_<uchar>({2, 3}, {1, 2, 3, 4, 5, 6}), points, values, options);
        EXPECT_EQ(values, (std::vector<float>{3, 3, 6, 5, 0, 3, 1})) << device;
    }
}

TEST(Sampler, InterleavedChannelsAndImagesAgreeWithTensors) {
    const Mat image = randomTensor({6, 7}, 0, 255, CV_8UC3), points = randomTensor({9, 20}, -1, 7, CV_64FC2);
    const Mat pull = randomTensor({9, 20}, -1, 1, CV_32FC3);
    const auto planes = [](const Mat& m) {
        return Mat(m.reshape(1, static_cast<int>(m.total())).t()).reshape(1, Sizes{1, 3, m.rows, m.cols});
    };
    Mat expected[3];
    sample(planes(image), points.reshape(1, Sizes{1, 9, 20, 2}), expected[0]);
    sampleGradients(planes(image), points.reshape(1, Sizes{1, 9, 20, 2}), planes(pull), expected[1], expected[2]);
    for (const std::string& device : testDevices()) {
        SamplerOptions options;
        options.device = device;
        Mat values, byImage, byPoints;
        sample(image, points, values, options);
        sampleGradients(image, points, pull, byImage, noArray(), options);
        sampleGradients(image, points, pull, noArray(), byPoints, options);
        EXPECT_LT(difference(planes(values), expected[0]), 1e-4);
        EXPECT_LT(difference(planes(byImage), expected[1]), 1e-5);
        EXPECT_LT(difference(byPoints, expected[2]), 1e-3);

        const SamplerGradients gradients = sampleGradients(Image(image), Image(points), Image(pull), options);
        EXPECT_EQ(gradients.image.home().empty(), device == "cpu");
        EXPECT_EQ(difference(sample(Image(image), Image(points), options).mat(), values), 0);
        EXPECT_EQ(difference(gradients.image.mat(), byImage), 0);
        EXPECT_LT(difference(gradients.points.mat(), byPoints), 1e-4);
    }
}

Mat imageGradient(const Mat& images, const Mat& points, const Mat& pull, const std::string& device) {
    SamplerOptions options;
    options.device = device;
    Mat byImages, byPoints;
    sampleGradients(images, points, pull, byImages, byPoints, options);
    return byImages;
}

TEST(Sampler, ImageGradientIsRepeatableAndTheTransposeOfSampling) {
    const Mat image = randomTensor({30, 35, 40}, -1, 1), pull = randomTensor({9, 10, 37}, -1, 1);
    for (const float magnification : {0.3F, 1.0F, 3.0F}) {
        Mat points = randomTensor({9, 10, 37}, -0.7, 0.7, CV_32FC3), values;
        const Matx33f turn(0.9F, -0.3F, 0.1F, 0.3F, 0.9F, 0, 0.2F, 0, 1);
        for (int k = 0; k < 9 * 10 * 37; ++k)
            points.ptr<Vec3f>()[k] += magnification * (turn * Vec3f(Vec3i(k % 37, k / 37 % 10, k / 370)));
        sample(image, points, values);
        for (const std::string& device : testDevices()) {
            const Mat gradient = imageGradient(image, points, pull, device);
            EXPECT_NEAR(gradient.dot(image), values.dot(pull), 1e-3) << device;
            const int threads = getNumThreads();
            setNumThreads(threads == 1 ? 4 : 1);
            EXPECT_EQ(difference(imageGradient(image, points, pull, device), gradient), 0) << device;
            setNumThreads(threads);
        }
    }
}

TEST(Sampler, ImageGradientHoldsAnyPileUpAndScale) {
    const Mat images(Sizes{3, 2, 2}, CV_32F, Scalar(0)), points(Sizes{3, 6000}, CV_32FC2, Scalar(0.25, 1));
    const Mat_<float> scales({3, 1}, {0x1p-90F, -0x1p90F, INFINITY});
    for (const std::string& device : testDevices()) {
        const Mat_<float> gradient = imageGradient(images, points, repeat(scales, 1, 6000), device);
        for (int member = 0; member < 2; ++member) {
            EXPECT_EQ(gradient(member, 0, 0), 0) << device;
            EXPECT_EQ(gradient(member, 1, 0), 4500 * scales(member)) << device;
            EXPECT_EQ(gradient(member, 1, 1), 1500 * scales(member)) << device;
        }
        EXPECT_TRUE(std::isnan(gradient(2, 1, 0))) << device;
    }
}

TEST(Sampler, UMatsStayOnTheDevice) {
    SKIP_WITHOUT_OPENCL();
    const ContextScope scope(createContext());
    const Mat image = randomTensor({6, 7}, 0, 1), points = randomTensor({6, 7}, 0, 6, CV_32FC2);
    Mat expected;
    sample(image, points, expected);
    UMat onDevice;
    image.copyTo(onDevice);
    const size_t launches = launchCount();
    sample(onDevice, points, onDevice);
    EXPECT_GT(launchCount(), launches);
    EXPECT_LT(difference(onDevice.getMat(ACCESS_READ), expected), 1e-6);
}

TEST(Sampler, NamesBadShapes) {
    const Mat images = randomTensor({2, 3, 4, 5}, 0, 1), points = randomTensor({2, 6, 2}, 0, 1);
    Mat a, b;
    EXPECT_CV_ERROR(sample(images, randomTensor({3, 6, 2}, 0, 1), a), "the batch, differ");
    EXPECT_CV_ERROR(sample(images, randomTensor({2, 6, 4}, 0, 1), a), "2 or 3 coordinates");
    EXPECT_CV_ERROR(sample(images, randomTensor({2, 6, 3}, 0, 1), a), "N x C x [D x] H x W");
    EXPECT_CV_ERROR(sample(images, Mat(), a), "no points");
    EXPECT_CV_ERROR(sampleGradients(images, points, points, a, b),
                    "dstGradient is 2 x 6 x 2, but the result is 2 x 3 x 6");
    EXPECT_CV_ERROR(sample(Image(points), Image(points)), "need 3 channels");
}

} // namespace
} // namespace opencv_test
