#include "registration/levels.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

// Shrinking by less would blur an axis for little gain.
constexpr double LEAST_SHRINK = 1.25;

} // namespace

double finestSpacing(const Geometry& geometry) {
    double finest = HUGE_VAL;
    for (int axis = 0; axis < geometry.dims; ++axis)
        if (geometry.size[axis] > 1)
            finest = std::min(finest, geometry.spacing[axis]);
    return finest;
}

Geometry coarsened(const Geometry& geometry, double spacing, int fewest) {
    Geometry coarse = geometry;
    for (int axis = 0; axis < geometry.dims; ++axis) {
        const int size = geometry.size[axis];
        const double ratio = spacing / geometry.spacing[axis];
        // The offset keeps exact halves, which are common, away from the rounding threshold.
        if (ratio > LEAST_SHRINK * 1.001)
            coarse.size[axis] = std::max(static_cast<int>(size / ratio + 0.501), std::min(size, fewest));
        coarse.spacing[axis] *= static_cast<double>(size) / coarse.size[axis];
    }
    coarse.origin += geometry.direction * (0.5 * (coarse.spacing - geometry.spacing));
    return coarse;
}

Taps antialiasing(const Geometry& fine, const Geometry& coarse) {
    // Less than the usual ratio / 2, since linear resampling blurs as well.
    Vec3d sigmas;
    for (int axis = 0; axis < coarse.dims; ++axis) {
        const double ratio = coarse.spacing[axis] / fine.spacing[axis];
        sigmas[axis] = 0.33 * std::sqrt(std::max(ratio * ratio - 1, 0.0));
    }
    return gaussianTaps(sigmas, 2);
}

Scan shrink(const Engine& engine, const Scan& scan, const Geometry& coarse) {
    const auto blurred = [&](const Buffer& plane) {
        return plane.empty() ? plane : blurPlanes(engine, scan.geometry, plane, 1, antialiasing(scan.geometry, coarse));
    };
    return resampleScan(engine, {scan.geometry, blurred(scan.values), blurred(scan.weights)}, Matx44d::eye(), coarse);
}

Levels::Levels(const Engine& engine, const Scan& fixed, const Scan& moving) : engine_(engine) {
    const double spacing = std::max(finestSpacing(fixed.geometry), finestSpacing(moving.geometry));
    levels_.push_back({shrunk(fixed, spacing), shrunk(moving, spacing), spacing});
}

const Level& Levels::operator[](int index) {
    while (static_cast<int>(levels_.size()) <= index) {
        const Level& finer = levels_.back();
        const double spacing = 2 * finer.spacing;
        levels_.push_back({shrunk(finer.fixed, spacing), shrunk(finer.moving, spacing), spacing});
    }
    return levels_[index];
}

Scan Levels::shrunk(Scan scan, double spacing) const {
    // Two slices can still tell up from down.
    constexpr int fewest = 2;
    if (spacing > 3 * finestSpacing(scan.geometry) &&
        coarsened(scan.geometry, spacing / 2, fewest).size != scan.geometry.size)
        scan = shrunk(scan, spacing / 2);
    const Geometry coarse = coarsened(scan.geometry, spacing, fewest);
    return coarse.size == scan.geometry.size ? scan : shrink(engine_, scan, coarse);
}

Vec3d sortedSides(const Geometry& geometry) {
    Vec3d sides;
    for (int axis = 0; axis < geometry.dims; ++axis)
        sides[axis] = geometry.size[axis] * geometry.spacing[axis];
    std::sort(sides.val, sides.val + 3, std::greater<>());
    return sides;
}

} // namespace cv::oclreg::detail
