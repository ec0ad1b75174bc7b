#include "resample/box.hpp"

#include "context/transfer.hpp"

namespace cv::oclreg::detail {
namespace {

/// The pixels from a voxel of a frame on, as the axes frame, z, y, x and byte.
Place placeIn(const Image& image, const Buffer& pixels, const Vec3i& voxel, int frame) {
    Place place = pixels.host.empty() ? Place(pixels.device) : Place(pixels.host);
    const Vec3i& size = image.geometry().size;
    const size_t pixel = sizeOf(image.pixelType()) * image.channels(), row = pixel * size[0], slice = row * size[1];
    place.steps = {slice * size[2], slice, row, pixel, 1};
    place.offset += place.steps[0] * frame + slice * voxel[2] + row * voxel[1] + pixel * voxel[0];
    return place;
}

Extent extentOf(const Image& image, const Vec3i& size, const Range& frames) {
    const std::vector<int> counts = {frames.size(), size[2], size[1], size[0]};
    Extent extent(counts.begin(), counts.end());
    extent.push_back(sizeOf(image.pixelType()) * image.channels());
    return extent;
}

Buffer pixelsIn(const ocl::OpenCLExecutionContext& context, const Image& image, Access access) {
    return context.empty() ? Buffer{image.mat(access), {}, {}} : Buffer{{}, image.umat(context, access), {}};
}

Image readBox(const BoxReader& read, const Image& outline, const Box& box) {
    Image part = read(box);
    if (part.geometry().size != box.size || part.pixelType() != outline.pixelType() ||
        part.channels() != outline.channels() || part.frames() != outline.frames())
        CV_Error_(Error::StsUnmatchedSizes,
                  ("asked for %d x %d x %d voxels of (%s), the reader gave (%s)", box.size[0], box.size[1], box.size[2],
                   outline.toString().c_str(), part.toString().c_str()));
    return part;
}

} // namespace

Image imageOfBox(int dims, const Box& box, PixelType type, int channels, int frames) {
    Geometry grid(box.size);
    grid.dims = dims;
    return {grid, type, channels, {{frames}}};
}

Image cutOut(const Engine& engine, const Image& image, const Box& box, const Range& frames, const BoxReader& read) {
    Image part = imageOfBox(image.geometry().dims, box, image.pixelType(), image.channels(), frames.size());
    const Buffer to = engine.output(part);
    const Vec3i& period = image.geometry().size;
    Vec3i at, start, size;
    // Finds the piece that begins at `at` along an axis and ends with the box or the image.
    const auto hasPiece = [&](int axis) {
        start[axis] = ((box.first[axis] + at[axis]) % period[axis] + period[axis]) % period[axis];
        size[axis] = std::min(box.size[axis] - at[axis], period[axis] - start[axis]);
        return size[axis] > 0;
    };
    for (at[2] = 0; hasPiece(2); at[2] += size[2])
        for (at[1] = 0; hasPiece(1); at[1] += size[1])
            for (at[0] = 0; hasPiece(0); at[0] += size[0]) {
                const Image holder = read ? readBox(read, image, {start, size}) : image;
                const Buffer from = pixelsIn(holder.home(), holder, Access::Read);
                transfer(placeIn(holder, from, read ? Vec3i() : start, frames.start), placeIn(part, to, at, 0),
                         extentOf(image, size, frames));
            }
    return part;
}

void pasteOnHost(const Image& tile, const Image& image, const Box& box, const Range& frames) {
    transfer(placeIn(tile, pixelsIn(tile.home(), tile, Access::Read), {}, 0),
             placeIn(image, pixelsIn({}, image, Access::ReadWrite), box.first, frames.start),
             extentOf(image, box.size, frames));
}

} // namespace cv::oclreg::detail
