#include "imgcodecs.hpp"

#include <opencv2/imgcodecs.hpp>

namespace {

cv::Mat swapRedAndBlue(const cv::Mat& pixels) {
    if (pixels.channels() < 3)
        return pixels;
    std::vector<cv::Mat> channels;
    cv::split(pixels, channels);
    std::swap(channels[0], channels[2]);
    cv::Mat swapped;
    cv::merge(channels, swapped);
    return swapped;
}

} // namespace

void oclregReadPhotograph(const std::string& path, cv::Mat& pixels) {
    pixels = swapRedAndBlue(cv::imread(path, cv::IMREAD_UNCHANGED));
}

void oclregEncodePhotograph(const std::string& extension, const cv::Mat& pixels, std::string& bytes) {
    std::vector<uchar> encoded;
    if (cv::imencode(extension, swapRedAndBlue(pixels), encoded))
        bytes.assign(encoded.begin(), encoded.end());
}
