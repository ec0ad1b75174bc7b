#pragma once

#include "nifti.hpp"

namespace cv::oclreg::detail {

/// A NIfTI-1, NIfTI-2 or Analyze header in the host's byte order, with bad values mended as ITK mends them.
struct NiftiHeader {
    int dims = 0;
    std::array<int64_t, 8> size{}; ///< Axes count from 1. The size of one beyond `dims` is 1.
    std::array<double, 8> spacing{};
    NiftiType type{};
    size_t offset = 0;
    bool swapped = false;

    // Analyze has none of these.
    int qformCode = 0, sformCode = 0;
    Matx44d qform, sform;
    int units = 0;
    int intent = 0;
    std::string intentName;
    double timeOrigin = 0;
    double slope = 0, intercept = 0;
};

NiftiHeader readNiftiHeader(const std::string& path);

} // namespace cv::oclreg::detail
