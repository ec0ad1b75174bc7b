#include "../../plugin/imgcodecs.hpp"

#include "formats.hpp"

#include <dlfcn.h>

namespace cv::oclreg::detail {

namespace {

template <typename Function>
Function* pluginFunction(const char* name) {
    void* const plugin = dlopen("libopencv_oclreg_imgcodecs.so", RTLD_LAZY); // Never closed, so it loads once.
    if (plugin == nullptr)
        fail(std::string("photographs other than PNG and JPEG need OpenCV's imgcodecs: ") + dlerror());
    return reinterpret_cast<Function*>(dlsym(plugin, name));
}

} // namespace

Mat readWithImgcodecs(const std::string& path) {
    Mat pixels;
    pluginFunction<decltype(oclregReadPhotograph)>("oclregReadPhotograph")(path, pixels);
    if (pixels.empty())
        fail("it is truncated, or not the kind of image that its name says");
    return pixels;
}

std::string encodeWithImgcodecs(const std::string& extension, const Mat& pixels) {
    std::string bytes;
    pluginFunction<decltype(oclregEncodePhotograph)>("oclregEncodePhotograph")(extension, pixels, bytes);
    if (bytes.empty())
        fail("OpenCV's imgcodecs cannot encode it");
    return bytes;
}

} // namespace cv::oclreg::detail
