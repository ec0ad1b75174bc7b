// A result as one multi-frame DICOM secondary capture. It belongs to no patient or study.
#pragma once

#include "../image/formats.hpp"

namespace cv::oclreg::detail {

/// Throws unless the image is grey, of 8 or 16 bits, and small enough.
void checkDicomResult(const Image& image);

void writeDicomResult(const ImageOutput& output);

} // namespace cv::oclreg::detail
