#include "filter/prefilter.hpp"

#include "compute/lines.hpp"
#include "filter/pointwise.hpp"

#include <cmath>

namespace cv::oclreg::detail {
namespace {

/// The roots within the unit circle of the polynomial whose coefficients are the B-spline's values at the integers.
std::vector<double> polesOf(int order) {
    // With w = z + 1 / z, the polynomials are w + 6, w + 4, w^2 + 76 w + 228 and w^2 + 26 w + 64.
    const auto pole = [](double w) { return (w + std::sqrt(w * w - 4)) / 2; };
    switch (order) {
    case 2: return {pole(-6)};
    case 3: return {pole(-4)};
    case 4: return {pole(-38 + std::sqrt(1216.0)), pole(-38 - std::sqrt(1216.0))};
    default: return {pole(-13 + std::sqrt(105.0)), pole(-13 - std::sqrt(105.0))};
    }
}

/// Each pole p gives the response p^|j| (1 - p) / (1 + p). Partial fractions turn their convolution into a sum.
LineFilter inverseOfSampledSpline(int order) {
    const std::vector<double> poles = polesOf(order);
    LineFilter filter;
    filter.mirror = true;
    for (const double p : poles) {
        double amplitude = (1 - p) / (1 + p);
        for (const double q : poles)
            if (q != p)
                amplitude *= p * (1 - q) * (1 - q) / ((p - q) * (1 - p * q));
        filter.modes.push_back({amplitude, p});
        filter.centre += amplitude;
    }
    return filter;
}

} // namespace

void bsplinePrefilter(const Engine& engine, const Image& src, const Image& dst, int order) {
    if (order < 0 || order > 5)
        CV_Error_(Error::StsOutOfRange, ("a B-spline has the order 0 to 5, not %d", order));
    if (order < 2) {
        cast(engine, src, dst);
        return;
    }
    for (int axis = 0; axis < src.geometry().dims; ++axis)
        filterLines(engine, axis == 0 ? src : dst, dst, axis, inverseOfSampledSpline(order));
}

Image bsplinePrefilter(const Engine& engine, const Image& src, int order) {
    Image dst(src.geometry(), PixelType::Float32, src.channels(), src.frameAxes());
    bsplinePrefilter(engine, src, dst, order);
    return dst;
}

} // namespace cv::oclreg::detail
