// What `oclreg info` prints.
#pragma once

#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg::app {

void printImage(const Image& image);
void printTransform(const Transform& transform);

} // namespace cv::oclreg::app
