#include "filter/small_blur.hpp"

#include "filter/small_blur.cl.hpp"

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

Buffer blurPlanes(const Engine& engine, const Geometry& grid, const Buffer& planes, int count, const Taps& taps) {
    Buffer result = engine.allocate(grid.total() * count);
    engine.separable({programs::small_blur, "blurPlanes", grid.dims}, gridOf(grid, count), planes, taps, result);
    return result;
}

RepeatedBlur::RepeatedBlur(const Vec3d& sigmas)
    : passes(std::max(cvCeil(std::pow(norm(sigmas, NORM_INF) / 1.2, 2)), 1)),
      taps(gaussianTaps(sigmas / std::sqrt(passes), 2)) {}

Buffer RepeatedBlur::apply(const Engine& engine, const Geometry& grid, Buffer planes, int count, int skipped) const {
    for (int pass = skipped; pass < passes; ++pass)
        planes = blurPlanes(engine, grid, planes, count, taps);
    return planes;
}

} // namespace cv::oclreg::detail
