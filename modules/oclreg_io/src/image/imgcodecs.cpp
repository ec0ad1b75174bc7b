#include "../../plugin/imgcodecs.hpp"

#include "../file/plugin.hpp"
#include "formats.hpp"

namespace cv::oclreg::detail {

namespace {

constexpr const char* imgcodecsPlugin = "libopencv_oclreg_imgcodecs.so";
constexpr const char* imgcodecsNeed =
    "it is not a PNG, JPEG or TIFF file, and other photographs need OpenCV's imgcodecs";

} // namespace

Mat readWithImgcodecs(const std::string& path) {
    Mat pixels;
    pluginFunction<decltype(oclregReadPhotograph)>(imgcodecsPlugin, "oclregReadPhotograph", imgcodecsNeed)(path,
                                                                                                           pixels);
    if (pixels.empty())
        fail("it is truncated, or not the kind of image that its name says");
    return pixels;
}

std::string encodeWithImgcodecs(const std::string& extension, const Mat& pixels) {
    std::string bytes;
    pluginFunction<decltype(oclregEncodePhotograph)>(imgcodecsPlugin, "oclregEncodePhotograph",
                                                     imgcodecsNeed)(extension, pixels, bytes);
    if (bytes.empty())
        fail("OpenCV's imgcodecs cannot encode it");
    return bytes;
}

} // namespace cv::oclreg::detail
