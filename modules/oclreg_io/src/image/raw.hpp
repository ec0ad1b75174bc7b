#pragma once

#include "opencv2/oclreg/image.hpp"

#include <string>

namespace cv::oclreg::detail {

/// What a header says about an array of pixels in a file.
struct RawImage {
    enum class Packing {
        Plain,
        Stream,   ///< A zlib or gzip stream starts at `offset`.
        WholeFile ///< The file is one gzip stream, and `offset` counts in its content.
    };

    /// Appends the next axis: x, y and z, then frame axes.
    void addAxis(double size, double spacing, double origin);
    /// Throws if the size is beyond what can be held.
    size_t bytes() const;

    Geometry geometry;
    std::vector<FrameAxis> frameAxes;
    PixelType type = PixelType::UInt8;
    int channels = 1;

    std::string path;
    size_t offset = 0;
    Packing packing = Packing::Plain;
    bool swapped = false; ///< The byte order is not this machine's.
    bool planar = false;  ///< One whole channel follows another. Not in a Stream.
};

/// Checks that the file can hold the pixels before any memory is taken. `header` is the file that errors name.
Image readRaw(const RawImage& raw, const std::string& header);

/// The sizes, spacings and origins of all axes of an image, frame axes last.
std::vector<FrameAxis> allAxes(const Image& image);

/// The number of values in one channel.
size_t valuesPerChannel(const Image& image);

bool hostIsBigEndian();

} // namespace cv::oclreg::detail
