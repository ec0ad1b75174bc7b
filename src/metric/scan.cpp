#include "metric/scan.hpp"

#include "metric/planes.cl.hpp"
#include "transform/linear_map.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

template <class Profile>
Taps normalisedTaps(int radius, Profile profile) {
    Taps taps{};
    for (int axis = 0; axis < 3; ++axis) {
        double sum = 1;
        for (int k = 1; k <= radius; ++k)
            sum += 2 * profile(axis, k);
        for (int k = 0; k <= radius; ++k)
            taps.weight[axis][k] = static_cast<float>((k == 0 ? 1 : profile(axis, k)) / sum);
    }
    return taps;
}

} // namespace

Taps gaussianTaps(const Vec3d& sigmas, int radius) {
    return normalisedTaps(radius, [&](int axis, int k) {
        return sigmas[axis] > 0.1 ? std::exp(-0.5 * k * k / (sigmas[axis] * sigmas[axis])) : 0.0;
    });
}

Taps boxTaps(const Vec3d& widths, int radius) {
    return normalisedTaps(radius, [&](int axis, int k) { return std::clamp(widths[axis] / 2 + 0.5 - k, 0.0, 1.0); });
}

Scan resampleScan(const Engine& engine, const Scan& scan, const Matx44d& pose, const Geometry& grid) {
    const LinearMap map = toLinearMap(scan.geometry.worldToIndex() * pose * grid.indexToWorld());
    const auto resampled = [&](const Buffer& plane) {
        if (plane.empty())
            return plane;
        Buffer result = engine.allocate(grid.total());
        engine.map({programs::planes, "resamplePlane", grid.dims}, gridOf(grid), plane, scan.grid(), map, result);
        return result;
    };
    return {grid, resampled(scan.values), resampled(scan.weights)};
}

} // namespace cv::oclreg::detail
