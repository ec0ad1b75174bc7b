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
    if (!pixels.empty() && cv::imcount(path) > 1)
        CV_Error(cv::Error::StsNotImplemented, "a stack of several pages is not supported: save it as .nii or .mha");
}

void oclregEncodePhotograph(const std::string& extension, const cv::Mat& pixels, std::string& bytes) {
    constexpr int lzw = 5;
    std::vector<int> settings;
    if (extension.rfind(".tif", 0) == 0) // Left to itself, OpenCV stores colour floats with loss.
        settings = {cv::IMWRITE_TIFF_COMPRESSION, lzw};
    std::vector<uchar> encoded;
    if (cv::imencode(extension, swapRedAndBlue(pixels), encoded, settings))
        bytes.assign(encoded.begin(), encoded.end());
}
