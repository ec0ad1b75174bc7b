#pragma once

#include "formats.hpp"

namespace cv::oclreg::detail {

/// How far a text header may reach into its file.
constexpr size_t longestHeader = size_t{1} << 20;

/// What a header says about an array of pixels in a file.
struct RawImage {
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
    bool deflated = false;     ///< A zlib or gzip stream starts at `offset`.
    size_t inflatedOffset = 0; ///< Where the pixels start in the content of that stream.
    /// For any other encoding: fills bytes() from a stream at `offset`.
    std::function<void(std::FILE*, uchar*)> decode;
    bool swapped = false; ///< The byte order is not this machine's.
    bool planar = false;  ///< One whole channel follows another.
};

/// Runs `work`, and names the data file in any error unless it is the `header` itself.
template <typename Work>
auto inDataFile(const RawImage& raw, const std::string& header, const Work& work) {
    return raw.path == header ? work() : namingFile("its data file " + raw.path, work);
}

/// Checks that the file can hold the pixels before any memory is taken. `header` is the file that errors name.
Image readRaw(const RawImage& raw, const std::string& header);

/// The sizes, spacings and origins of all axes of an image, frame axes last.
std::vector<FrameAxis> allAxes(const Image& image);

/// The unit vector of one of allAxes(), in a space of `dims` dimensions.
std::vector<double> axisDirection(const Image& image, int axis, int dims);

std::string_view pixelBytes(const Image& image);

/// Writes the data file of a detached header, and returns its name.
std::string writeDataFile(const ImageOutput& output, const char* extension, std::string_view data);

/// The number of values in one channel.
size_t valuesPerChannel(const Image& image);

/// Reverses each value of `size` bytes (1, 2, 4 or 8).
void swapBytes(void* values, size_t bytes, size_t size);

bool hostIsBigEndian();

} // namespace cv::oclreg::detail
