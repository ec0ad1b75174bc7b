// Plain convolution in doubles, and images to try it on.
#pragma once

#include "test_precomp.hpp"

namespace opencv_test {

inline Image randomImage(const Geometry& geometry, PixelType type = PixelType::Float32, int channels = 1,
                         int frames = 1) {
    Image image(geometry, type, channels,
                frames > 1 ? std::vector<FrameAxis>{{frames, 2.5, 0}} : std::vector<FrameAxis>{});
    Mat pixels = image.mat(Access::Overwrite), values(pixels.dims, pixels.size.p, CV_32FC(channels));
    RNG(geometry.total())
        .fill(values.reshape(1, {1, static_cast<int>(values.total()) * channels}), RNG::UNIFORM, 0, 100);
    values.convertTo(pixels, pixels.depth());
    return image;
}

/// All values in one row of doubles.
inline Mat valuesOf(const Image& image) {
    const Mat pixels = image.mat();
    Mat values;
    pixels.reshape(1, {1, static_cast<int>(pixels.total()) * image.channels()}).convertTo(values, CV_64F);
    return values;
}

inline Mat valuesMadeOn(const std::string& device, const Image& image) {
    EXPECT_EQ(image.home().empty(), device == "cpu") << "it was not made on " << device;
    return valuesOf(image);
}

/// result[i] = the sum over j of taps[radius + j] * values[i - j], along an axis of values laid out like `image`.
inline Mat convolve(const Mat& values, const Image& image, int axis, const std::vector<double>& taps, int border) {
    const int length = image.geometry().size[axis], radius = static_cast<int>(taps.size()) / 2;
    int stride = image.channels();
    for (int inner = 0; inner < axis; ++inner)
        stride *= image.geometry().size[inner];
    Mat_<double> result(values.size(), 0.0);
    for (int at = 0; at < values.cols; ++at) {
        const int place = at / stride % length;
        for (int j = -radius; j <= radius; ++j)
            result(at) += taps[radius + j] *
                          values.at<double>(at + (borderInterpolate(place - j, length, border) - place) * stride);
    }
    return std::move(result);
}

/// The largest difference, or infinity if there is a NaN.
inline double worstError(const Mat& actual, const Mat& expected) {
    return checkRange(actual) ? cv::norm(actual, expected, NORM_INF) : INFINITY;
}

} // namespace opencv_test
