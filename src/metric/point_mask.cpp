#include "metric/point_mask.hpp"

#include "opencv2/oclreg/filter.hpp"

#include <algorithm>
#include <utility>

namespace cv::oclreg::detail {
namespace {

void requirePoints(bool some) {
    if (!some)
        CV_Error(Error::StsBadArg, "a mask, after any erosion, leaves no point of its image");
}

/// `step` voxels lie between neighbours along the axis, which has `size`.
void erodeAlong(const uchar* from, uchar* to, size_t total, size_t step, int size, int radius) {
    const size_t line = step * size;
    for (size_t start = 0; start < total; start += line)
        for (size_t shift = step; shift <= step * std::min(radius, size - 1); shift += step) {
            const uchar* source = from + start;
            uchar* target = to + start;
            std::transform(source + shift, source + line, target, target, std::bit_and<>());
            std::transform(source, source + line - shift, target + shift, target + shift, std::bit_and<>());
        }
}

} // namespace

void PointBox::include(const Vec3d& point) {
    for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
    }
}

PointBox PointBox::mapped(const Matx44d& matrix) const {
    PointBox box;
    for (int corner = 0; corner < 8; ++corner)
        box.include(applyMatrix(
            matrix, {(corner & 1 ? high : low)[0], (corner & 2 ? high : low)[1], (corner & 4 ? high : low)[2]}));
    return box;
}

PointMask::PointMask(const Image& mask) {
    if (mask.empty())
        return;
    if (mask.channels() != 1 || mask.frames() != 1)
        CV_Error(Error::StsBadArg, "a mask has one channel and one frame");
    bytes_ = Image(mask.geometry(), PixelType::UInt8);
    const Image values = mask.pixelType() <= PixelType::Float64 ? mask : cast(mask, PixelType::Float32, "cpu");
    compare(values.mat(), 0, bytes_.mat(Access::Overwrite), CMP_NE);
    findBounds();
}

void PointMask::findBounds() {
    const Vec3i size = bytes_.geometry().size;
    const uchar* row = bytes_.mat().data;
    for (int z = 0; z < size[2]; ++z)
        for (int y = 0; y < size[1]; ++y, row += size[0]) {
            const std::string_view voxels(reinterpret_cast<const char*>(row), size[0]);
            if (const size_t first = voxels.find('\xff'); first != std::string_view::npos)
                for (const size_t x : {first, voxels.rfind('\xff')})
                    bounds_.include(Vec3i(static_cast<int>(x), y, z));
        }
    requirePoints(!bounds_.empty());
}

PointMask PointMask::eroded(const Vec3i& radii) const {
    if (bytes_.empty() || radii == Vec3i())
        return *this;
    const Geometry& grid = bytes_.geometry();
    Mat voxels = bytes_.mat();
    size_t step = 1;
    for (int axis = 0; axis < grid.dims; step *= grid.size[axis++]) {
        const Mat source = std::exchange(voxels, voxels.clone());
        erodeAlong(source.data, voxels.data, grid.total(), step, grid.size[axis], radii[axis]);
    }
    PointMask smaller;
    smaller.bytes_ = Image(voxels, grid);
    smaller.findBounds();
    return smaller;
}

PointBox PointMask::boundsOn(const Geometry& grid) const {
    PointBox box = PointBox::of(grid);
    if (bytes_.empty())
        return box;
    const Vec3d half(0.5, 0.5, grid.dims == 3 ? 0.5 : 0);
    const PointBox reach = PointBox{bounds_.low - half, bounds_.high + half}.mapped(grid.worldToIndex() *
                                                                                    bytes_.geometry().indexToWorld());
    for (int axis = 0; axis < grid.dims; ++axis) {
        box.low[axis] = std::max(box.low[axis], std::floor(reach.low[axis]));
        box.high[axis] = std::min(box.high[axis], std::ceil(reach.high[axis]));
    }
    requirePoints(!box.empty());
    return box;
}

std::vector<Vec3f> PointMask::lattice(const Geometry& grid, const Vec3i& stride) const {
    const PointBox box = boundsOn(grid);
    const Vec3i last = box.high;
    Vec3i first = box.low;
    for (int axis = 0; axis < 3; ++axis)
        first[axis] += (last[axis] - first[axis]) % stride[axis] / 2;
    const Mat voxels = bytes_.empty() ? Mat() : bytes_.mat();
    const Geometry& own = bytes_.empty() ? grid : bytes_.geometry();
    const Matx44d toMask = own.worldToIndex() * grid.indexToWorld();
    const auto inside = [&](const Vec3d& point) {
        const Vec3d index = applyMatrix(toMask, point);
        size_t offset = 0;
        for (int axis = 2; axis >= 0; --axis) {
            const double nearest = std::floor(index[axis] + 0.5 + 1e-9);
            if (nearest < 0 || nearest >= own.size[axis])
                return false;
            offset = offset * own.size[axis] + static_cast<size_t>(nearest);
        }
        return voxels.data[offset] != 0;
    };
    std::vector<Vec3f> points;
    for (Vec3i at = first; at[2] <= last[2]; at[2] += stride[2])
        for (at[1] = first[1]; at[1] <= last[1]; at[1] += stride[1])
            for (at[0] = first[0]; at[0] <= last[0]; at[0] += stride[0])
                if (voxels.data == nullptr || inside(at))
                    points.push_back(at);
    requirePoints(!points.empty());
    return points;
}

Vec3i PointMask::strideFor(const Geometry& grid, double count) const {
    const Vec3d size = boundsOn(grid).voxels();
    return Vec3i::all(std::max(1, cvRound(std::pow(size[0] * size[1] * size[2] / count, 1.0 / grid.dims))));
}

} // namespace cv::oclreg::detail
