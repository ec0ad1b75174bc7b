// Guy's Image Processing Lab format: a header of 256 bytes and the pixels, all big-endian. It has no direction.
#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "raw.hpp"

#include <algorithm>
#include <cstring>

namespace cv::oclreg::detail {

namespace {

/// Where the fields start.
enum GiplField : size_t { GiplSize = 0, GiplType = 8, GiplSpacing = 10, GiplOrigin = 204, GiplMagic = 252 };
constexpr size_t giplHeaderBytes = 256;
constexpr uint32_t giplMagic = 0xefffe9b0, otherGiplMagic = 0x2ae389b8;

constexpr std::pair<uint16_t, PixelType> giplTypes[] = {
    {7, PixelType::Int8},    {8, PixelType::UInt8},  {15, PixelType::Int16},   {16, PixelType::UInt16},
    {31, PixelType::UInt32}, {32, PixelType::Int32}, {64, PixelType::Float32}, {65, PixelType::Float64}};

uint16_t giplCodeOf(PixelType type) {
    for (const auto& [code, each] : giplTypes)
        if (each == type)
            return code;
    return 0;
}

/// Between the host's byte order and big-endian.
void turnValues(char* values, size_t bytes, size_t size) {
    if (!hostIsBigEndian())
        swapBytes(values, bytes, size);
}

template <class T>
T giplValue(std::string header, GiplField field, size_t index = 0) {
    T value;
    turnValues(&header[field + index * sizeof value], sizeof value, sizeof value);
    std::memcpy(&value, &header[field + index * sizeof value], sizeof value);
    return value;
}

template <class T>
void setGiplValue(std::string& header, GiplField field, size_t index, T value) {
    std::memcpy(&header[field + index * sizeof value], &value, sizeof value);
    turnValues(&header[field + index * sizeof value], sizeof value, sizeof value);
}

} // namespace

Image readGipl(const std::string& path) {
    const std::string header = inflatedHead(path, giplHeaderBytes);
    const uint32_t magic = header.size() == giplHeaderBytes ? giplValue<uint32_t>(header, GiplMagic) : 0;
    if (magic != giplMagic && magic != otherGiplMagic)
        fail("it has no GIPL header");
    const auto code = giplValue<uint16_t>(header, GiplType);
    const auto* type = std::find_if(std::begin(giplTypes), std::end(giplTypes),
                                    [code](const auto& each) { return each.first == code; });
    if (type == std::end(giplTypes))
        fail(format("the GIPL pixel type %d is not supported", code));

    RawImage raw;
    raw.path = path;
    raw.type = type->second;
    raw.swapped = !hostIsBigEndian();
    raw.deflated = isGzip(InputFile(path).head(2));
    (raw.deflated ? raw.inflatedOffset : raw.offset) = giplHeaderBytes;
    size_t axes = 4;
    while (axes > 2 && giplValue<uint16_t>(header, GiplSize, axes - 1) <= 1)
        --axes;
    for (size_t axis = 0; axis < axes; ++axis)
        raw.addAxis(giplValue<uint16_t>(header, GiplSize, axis), giplValue<float>(header, GiplSpacing, axis),
                    giplValue<double>(header, GiplOrigin, axis));
    return readRaw(raw, path);
}

std::string giplObjection(const Image& image) {
    const Geometry& grid = image.geometry();
    if (image.channels() > 1 || image.frames() > 1 || norm(grid.size, NORM_INF) > UINT16_MAX ||
        (giplCodeOf(image.pixelType()) == 0 && image.pixelType() != PixelType::Float16))
        return "a GIPL file holds one grey image, of up to 65535 voxels a side and no 64-bit integers: use .nii or "
               ".mha";
    if (norm(grid.direction - Matx33d::eye()) > 1e-6)
        return "a GIPL file has no direction, and this image's axes are not the world's: use .nii or .mha";
    return {};
}

void writeGipl(const ImageOutput& output) {
    std::string header(giplHeaderBytes, '\0'), pixels(pixelBytes(output.image));
    std::vector<FrameAxis> axes = allAxes(output.image);
    axes.resize(4, {1, 1, 0});
    for (size_t axis = 0; axis < axes.size(); ++axis) {
        setGiplValue(header, GiplSize, axis, static_cast<uint16_t>(axes[axis].size));
        setGiplValue(header, GiplSpacing, axis, static_cast<float>(axes[axis].spacing));
        setGiplValue(header, GiplOrigin, axis, axes[axis].origin);
    }
    setGiplValue(header, GiplType, 0, giplCodeOf(output.image.pixelType()));
    setGiplValue(header, GiplMagic, 0, giplMagic);
    turnValues(pixels.data(), pixels.size(), sizeOf(output.image.pixelType()));
    if (endsWith(output.path, ".gz"))
        writeGzip(output.files, output.path, {header, pixels});
    else
        output.files.write(output.path, {header, pixels});
}

} // namespace cv::oclreg::detail
