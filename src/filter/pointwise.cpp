#include "filter/pointwise.hpp"

#include "filter/pointwise.cl.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

/// Whether passing through float32 could change the result.
bool needsExactCast(PixelType from, PixelType to) {
    const auto isWide = [](PixelType type) { return sizeOf(type) >= 4 && type != PixelType::Float32; };
    if (from == PixelType::Float64)
        return to != PixelType::Float32 && to != PixelType::Float16;
    return isWide(from) && isWide(to);
}

/// The voxels that are left over when `shrunk` ones are picked `factor` apart.
int slack(int size, int shrunk, int factor) {
    return size - 1 - (shrunk - 1) * factor;
}

} // namespace

void cast(const Engine& engine, const Image& src, const Image& dst) {
    if (src.pixelType() == dst.pixelType()) {
        shrink(engine, src, dst, Vec3i::all(1));
        return;
    }
    const Buffer input = engine.input(src), output = engine.output(dst);
    const Variant from = typeVariant("srcType", src.pixelType()), to = typeVariant("dstType", dst.pixelType());
    Grid values = gridOf(src.geometry(), src.frames());
    values.size[0] *= src.channels();
    const int count = static_cast<int>(src.geometry().total()) * src.channels();
    if (needsExactCast(src.pixelType(), dst.pixelType()))
        engine.map({programs::pointwise, "castExactly", 3}, values, input, output, from, to,
                   bytesPerValue(dst.pixelType()));
    else
        engine.map({programs::pointwise, "castThroughFloat", 3}, gridOfSlices(count, src.frames()), input, output,
                   count, from, bytesPerValue(src.pixelType()), to, bytesPerValue(dst.pixelType()));
}

Geometry shrunkGeometry(const Geometry& geometry, const Vec3i& factors) {
    Geometry shrunk = geometry;
    Vec3d shift;
    for (int axis = 0; axis < geometry.dims; ++axis) {
        if (factors[axis] < 1)
            CV_Error_(Error::StsOutOfRange,
                      ("the shrink factor along %c is %d, but must be at least 1", "xyz"[axis], factors[axis]));
        shrunk.size[axis] = std::max(geometry.size[axis] / factors[axis], 1);
        shrunk.spacing[axis] *= factors[axis];
        shift[axis] = geometry.spacing[axis] * slack(geometry.size[axis], shrunk.size[axis], factors[axis]) / 2;
    }
    shrunk.origin += geometry.direction * shift;
    return shrunk;
}

Geometry decimatedGeometry(const Geometry& fine, const Vec3i& factors) {
    Geometry coarse = shrunkGeometry(fine, factors);
    coarse.origin = fine.origin + fine.direction * ((coarse.spacing - fine.spacing) / 2);
    return coarse;
}

void shrink(const Engine& engine, const Image& src, const Image& dst, const Vec3i& factors) {
    const Buffer input = engine.input(src);
    const Vec3i size = src.geometry().size, shrunk = dst.geometry().size;
    Vec3i steps;
    int first = 0, voxels = 1;
    for (int axis = 0; axis < src.geometry().dims; voxels *= size[axis++]) {
        first += (slack(size[axis], shrunk[axis], factors[axis]) + 1) / 2 * voxels;
        steps[axis] = std::min(factors[axis], size[axis]) * voxels;
    }
    const int wordBytes = std::min(bytesPerValue(src.pixelType()), 4);
    engine.run(Schedule::Columns, {programs::pointwise, "pickVoxels", src.geometry().dims},
               gridOf(dst.geometry(), src.frames()), input, engine.output(dst), voxels, first, steps[0], steps[1],
               steps[2], Variant{"words", src.channels() * bytesPerValue(src.pixelType()) / wordBytes},
               Variant{"wordBytes", wordBytes});
}

} // namespace cv::oclreg::detail
