#include "raw.hpp"

#include "../file/compression.hpp"
#include "../file/text.hpp"

#include <climits>
#include <cmath>
#include <nifti2_io.h>

namespace cv::oclreg::detail {

namespace {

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

Image readPixels(const RawImage& raw) {
    const size_t bytes = raw.bytes(), size = sizeOf(raw.type), planes = raw.planar ? raw.channels : 1;
    const InputFile file(raw.path);
    if (raw.packing == RawImage::Packing::Plain)
        file.require(raw.offset, bytes);
    else
        requireInflatable(file.size(), raw.offset + bytes);

    Image image(raw.geometry, raw.type, raw.channels, raw.frameAxes);
    uchar* pixels = image.mat(Access::Overwrite).data;
    if (raw.packing == RawImage::Packing::Stream) {
        inflateFile(file, raw.offset, pixels, bytes);
    } else if (raw.packing == RawImage::Packing::WholeFile) {
        Bytes content(raw.offset + bytes); // libdeflate needs the header and the pixels in one piece.
        inflateFile(file, 0, content.data(), content.size());
        interleave(pixels, bytes, planes, size, [&](size_t at, size_t) { return content.data() + raw.offset + at; });
    } else if (planes > 1) {
        Bytes chunk(chunkBytes);
        interleave(pixels, bytes, planes, size, [&](size_t at, size_t count) {
            file.read(raw.offset + at, count, chunk.data());
            return chunk.data();
        });
    } else {
        file.read(raw.offset, bytes, pixels);
    }
    if (raw.swapped && size > 1)
        nifti_swap_Nbytes(static_cast<int64_t>(bytes / size), static_cast<int>(size), pixels);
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
    if (raw.path == header)
        return readPixels(raw);
    return namingFile("its data file " + raw.path, [&] { return readPixels(raw); });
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

size_t valuesPerChannel(const Image& image) {
    return image.geometry().total() * image.frames();
}

bool hostIsBigEndian() {
    return nifti_short_order() != 1;
}

} // namespace cv::oclreg::detail
