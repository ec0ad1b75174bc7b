#pragma once

#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

/// One plane of a DICOM file, with its values as they are stored.
struct DicomSlice {
    Mat pixels;
    Vec3d position, alongRow, alongColumn, spacing;
    double slope = 1, intercept = 0;
};

} // namespace cv::oclreg::detail

// Loading GDCM takes twice as long as starting the command, so it sits behind a library of its own.
extern "C" __attribute__((visibility("default"))) void
oclregReadDicom(const std::string& path, std::vector<cv::oclreg::detail::DicomSlice>& slices);
