// Where points may be sampled.
#pragma once

#include "opencv2/oclreg/image.hpp"
#include "transform/homogeneous.hpp"

namespace cv::oclreg::detail {

/// From `low` to `high`, both included.
struct PointBox {
    Vec3d low = Vec3d::all(HUGE_VAL), high = Vec3d::all(-HUGE_VAL);

    static PointBox of(const Geometry& grid) { return {{}, Vec3d(grid.size) - Vec3d::all(1)}; }
    void include(const Vec3d& point);
    /// The box around its mapped corners.
    PointBox mapped(const Matx44d& matrix) const;
    bool empty() const { return low[0] > high[0] || low[1] > high[1] || low[2] > high[2]; }
    Vec3d voxels() const { return high - low + Vec3d::all(1); }
};

/// A point is inside if its nearest voxel is not 0. With no image, every point is.
class PointMask {
public:
    PointMask() = default;
    explicit PointMask(const Image& mask);

    /// Without the voxels that have a 0 within `radii` along each axis. The image's border does not erode.
    PointMask eroded(const Vec3i& radii) const;

    /// Empty if there is no mask.
    const Image& bytes() const { return bytes_; }
    /// Around the voxels that are not 0, in the mask's indices.
    const PointBox& bounds() const { return bounds_; }
    /// The voxels of `grid` that those bounds reach. Throws if there are none.
    PointBox boundsOn(const Geometry& grid) const;
    /// The indices of every `stride`th of those voxels, centred, that is inside. Throws if there are none.
    std::vector<Vec3f> lattice(const Geometry& grid, const Vec3i& stride) const;
    /// The stride that leaves about `count` points in the bounds.
    Vec3i strideFor(const Geometry& grid, double count) const;

private:
    void findBounds();

    Image bytes_;
    PointBox bounds_;
};

} // namespace cv::oclreg::detail
