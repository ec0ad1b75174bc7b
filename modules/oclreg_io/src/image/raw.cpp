#include "raw.hpp"

#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "image/host_memory.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>

namespace cv::oclreg::detail {

namespace {

template <typename Word>
void swapBytesOf(uchar* values, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(Word)) {
        Word word;
        std::memcpy(&word, values + at, sizeof word);
        if constexpr (sizeof word == 2)
            word = static_cast<Word>(word << 8 | word >> 8); // Compilers make vector code of this.
        else
            word = static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof word));
        std::memcpy(values + at, &word, sizeof word);
    }
}

/// Weaves the planes together a chunk at a time, so that the pixels are passed over once.
/// `fetch(offset, count)` gives bytes of the planes.
template <typename Fetch>
void interleave(uchar* pixels, size_t bytes, size_t planes, size_t valueSize, const Fetch& fetch) {
    const size_t planeBytes = bytes / planes;
    for (size_t first = 0; first < planeBytes; first += chunkBytes) {
        const size_t count = std::min(chunkBytes, planeBytes - first);
        for (size_t plane = 0; plane < planes; ++plane)
            copyValues(fetch(plane * planeBytes + first, count), 1, pixels + first * planes + plane * valueSize, planes,
                       count / valueSize, valueSize);
    }
}

/// Whether a matrix alone can describe the image, with room for a header in front.
bool fitsMatrix(const RawImage& raw) {
    return !raw.planar && !raw.swapped && raw.frameAxes.empty() && pixelTypeOf(storageDepth(raw.type)) == raw.type &&
           raw.inflatedOffset + raw.bytes() < INT_MAX / 2;
}

/// libdeflate needs the header and the pixels in one piece. Leaving the pixels behind the header saves a copy.
Image inflateBehindHeader(const RawImage& raw, const InputFile& file) {
    const size_t size = sizeOf(raw.type), lead = alignSize(raw.inflatedOffset, 64);
    const Mat all = allocateHost({1, static_cast<int>((lead + raw.bytes()) / size)}, storageDepth(raw.type));
    inflateFile(file, raw.offset, all.data + lead - raw.inflatedOffset, raw.inflatedOffset + raw.bytes());
    const Vec3i& n = raw.geometry.size;
    const auto sizes = raw.geometry.dims == 3 ? std::vector{n[2], n[1], n[0]} : std::vector{n[1], n[0]};
    return Image(all.colRange(static_cast<int>(lead / size), all.cols).reshape(raw.channels, sizes), raw.geometry);
}

Image readPixels(const RawImage& raw, const std::string& header) {
    const size_t bytes = raw.bytes(), size = sizeOf(raw.type), planes = raw.planar ? raw.channels : 1;
    const InputFile file(raw.path);
    if (raw.deflated) {
        requireInflatable(file.size(), raw.inflatedOffset + bytes);
        if (raw.inflatedOffset > 0 && fitsMatrix(raw))
            return inflateBehindHeader(raw, file);
    } else if (!raw.decode) {
        file.require(raw.offset, bytes);
        if (const size_t extra = file.size() - raw.offset - bytes; extra >= raw.geometry.size[0] * size)
            warn(header, format("the data is %zu bytes longer than the %zu that the header's size and pixel type need; "
                                "the rest is ignored",
                                extra, bytes));
    }

    Image image(raw.geometry, raw.type, raw.channels, raw.frameAxes);
    uchar* pixels = image.mat(Access::Overwrite).data;
    const auto unpack = [&](uchar* to) {
        raw.deflated ? inflateFile(file, raw.offset, to, raw.inflatedOffset + bytes)
                     : raw.decode(file.at(raw.offset), to);
    };
    const bool packed = raw.deflated || raw.decode;
    if (packed && planes == 1 && raw.inflatedOffset == 0) {
        unpack(pixels);
    } else if (packed) {
        const Bytes content(raw.inflatedOffset + bytes);
        unpack(content.data());
        interleave(pixels, bytes, planes, size,
                   [&](size_t at, size_t) { return content.data() + raw.inflatedOffset + at; });
    } else if (planes > 1) {
        Bytes chunk(chunkBytes);
        interleave(pixels, bytes, planes, size, [&](size_t at, size_t count) {
            file.read(raw.offset + at, count, chunk.data());
            return chunk.data();
        });
    } else {
        file.read(raw.offset, bytes, pixels);
    }
    if (raw.swapped)
        swapBytes(pixels, bytes, size);
    return image;
}

} // namespace

void RawImage::addAxis(double size, double spacing, double origin) {
    if (!(size >= 1 && size <= INT_MAX) || size != std::floor(size))
        fail("the header gives an axis the size " + toText(size));
    if (geometry.dims == 3) {
        frameAxes.push_back({static_cast<int>(size), spacing, origin});
        return;
    }
    geometry.size[geometry.dims] = static_cast<int>(size);
    geometry.spacing[geometry.dims] = spacing;
    geometry.origin[geometry.dims++] = origin;
}

size_t RawImage::bytes() const {
    double total = static_cast<double>(sizeOf(type)) * channels;
    for (int axis = 0; axis < geometry.dims; ++axis)
        total *= geometry.size[axis];
    for (const FrameAxis& axis : frameAxes)
        total *= axis.size;
    if (total > 0x1p53) // Up to here the product is exact.
        fail(format("the header asks for %g bytes, which no file holds", total));
    return static_cast<size_t>(total);
}

Image readRaw(const RawImage& raw, const std::string& header) {
    if (raw.geometry.dims < 2)
        fail("one-dimensional images are not supported");
    if (raw.channels < 1 || raw.channels > CV_CN_MAX)
        fail(format("the header gives %d channels, but 1 to %d are supported", raw.channels, CV_CN_MAX));
    raw.geometry.validate();
    return inDataFile(raw, header, [&] { return readPixels(raw, header); });
}

std::vector<FrameAxis> allAxes(const Image& image) {
    const Geometry& geometry = image.geometry();
    // Files know no frames of a 2D grid, so such a grid becomes one slice.
    std::vector<FrameAxis> axes(image.frameAxes().empty() ? geometry.dims : 3);
    for (int axis = 0; axis < static_cast<int>(axes.size()); ++axis)
        axes[axis] = {geometry.size[axis], geometry.spacing[axis], geometry.origin[axis]};
    axes.insert(axes.end(), image.frameAxes().begin(), image.frameAxes().end());
    return axes;
}

std::vector<double> axisDirection(const Image& image, int axis, int dims) {
    std::vector<double> vector(dims);
    for (int row = 0; row < dims; ++row)
        vector[row] = std::max(row, axis) < 3 ? image.geometry().direction(row, axis) : row == axis ? 1 : 0;
    return vector;
}

std::string_view pixelBytes(const Image& image) {
    const Mat pixels = image.mat();
    return {pixels.ptr<char>(), valuesPerChannel(image) * pixels.elemSize()};
}

std::string writeDataFile(const ImageOutput& output, const char* extension, std::string_view data) {
    const std::filesystem::path path = std::filesystem::path(output.path).replace_extension(extension);
    std::string name = path.filename().string();
    if (name.find_first_of("\r\n%") != std::string::npos || trim(name) != name || name.rfind("LIST", 0) == 0)
        fail("a header cannot name the data file " + excerpt(name) + ": use .mha or .nrrd");
    output.files.write(path.string(), {data});
    return name;
}

size_t valuesPerChannel(const Image& image) {
    return image.geometry().total() * image.frames();
}

void swapBytes(void* values, size_t bytes, size_t size) {
    if (size > 1)
        (size == 2   ? swapBytesOf<uint16_t>
         : size == 4 ? swapBytesOf<uint32_t>
                     : swapBytesOf<uint64_t>)(static_cast<uchar*>(values), bytes);
}

bool hostIsBigEndian() {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

} // namespace cv::oclreg::detail
