#pragma once

#include <opencv2/core.hpp>

// A distribution's imgcodecs loads well over a hundred libraries, which takes longer than many a registration. So it
// sits behind a library of its own, which is loaded when a file needs it. Colour is RGB on this side.
extern "C" {
/// Leaves `pixels` empty if the file cannot be decoded.
__attribute__((visibility("default"))) void oclregReadPhotograph(const std::string& path, cv::Mat& pixels);
/// Leaves `bytes` empty if the pixels cannot be encoded.
__attribute__((visibility("default"))) void oclregEncodePhotograph(const std::string& extension, const cv::Mat& pixels,
                                                                   std::string& bytes);
}
