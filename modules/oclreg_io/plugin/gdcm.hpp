// What the program `oclreg-read-dicom FILE...` writes to its standard output.
//
// GDCM aborts or crashes on some corrupt files, so it runs in a process of its own. That process first writes
// `dicomGreeting`. For each file it then writes a DicomReply, followed by the text of an error, or by a DicomPlane for
// each frame and then the pixels of all frames.
#pragma once

#include <array>
#include <cstddef>

namespace cv::oclreg::detail {

constexpr char dicomGreeting = '1'; ///< The version of this layout.

struct DicomReply {
    size_t errorBytes;
    int frames, rows, columns, channels;
    int valueBytes, isSigned;
};

/// Where a frame lies, and how its stored values are rescaled.
struct DicomPlane {
    std::array<double, 3> position, alongRow, alongColumn, spacing;
    double slope, intercept;
};

} // namespace cv::oclreg::detail
