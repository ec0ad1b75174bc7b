#include "filter/gaussian.hpp"

#include "compute/lines.hpp"
#include "filter/pointwise.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclreg::detail {
namespace {

using Complex = std::complex<double>;

// In voxels. Beyond this, float cannot tell the poles from 1 well enough.
constexpr double LARGEST_SIGMA = 1e4;
// Below this, the filters no longer change, and their terms would underflow.
constexpr double SMALLEST_SIGMA = 0.01;

// Farneback and Westin's fit, which ITK uses: at z sigmas, the Gaussian's derivative of each order is in proportion to
// the sum of two terms Re(amplitude * exp(rate * z)).
constexpr Complex RATES[2] = {{-1.3932, 0.6681}, {-1.3732, 2.0787}};
constexpr Complex AMPLITUDES[3][2] = {{{1.3530, -1.8151}, {-0.3531, -0.0902}},
                                      {{-0.6724, 3.4327}, {0.6724, -0.6100}},
                                      {{-1.3563, -5.2318}, {0.3446, 2.2355}}};

/// The sum of j^power times the response at j, over j >= 1.
double moment(const LineFilter& filter, int power) {
    double sum = 0;
    for (const auto& [amplitude, pole] : filter.modes)
        sum += (amplitude * pole * (power == 2 ? 1.0 + pole : 1.0) / std::pow(1.0 - pole, power + 1)).real();
    return sum;
}

/// The response of an even filter to a constant.
double gain(const LineFilter& filter) {
    return filter.centre + 2 * moment(filter, 0);
}

/// The fit of one order, with `smoothing` times that of order 0 added, all times `scale`.
LineFilter fit(double sigma, int order, double smoothing = 0, double scale = 1) {
    LineFilter filter;
    filter.odd = order == 1;
    for (int k = 0; k < 2; ++k) {
        filter.modes.push_back(
            {scale * (AMPLITUDES[order][k] + smoothing * AMPLITUDES[0][k]), std::exp(RATES[k] / sigma)});
        filter.centre += filter.modes[k].amplitude.real();
    }
    return filter;
}

/// Exact on 1, x or x^2 / 2, for which it gives `scale`.
LineFilter deriche(double sigma, int order, double scale) {
    const double smoothing = order == 2 ? -gain(fit(sigma, 2)) / gain(fit(sigma, 0)) : 0;
    const LineFilter raw = fit(sigma, order, smoothing);
    const double response = order == 0 ? gain(raw) : (order == 1 ? -2 : 1) * moment(raw, order);
    LineFilter filter = fit(sigma, order, smoothing, scale / response);
    if (order == 2) // The same value, without the cancellation that a small sigma causes.
        filter.centre = -2 * moment(filter, 0);
    return filter;
}

double inVoxels(double sigma, const Geometry& geometry, int axis) {
    const double voxels = sigma / geometry.spacing[axis];
    if (!(voxels >= 0 && voxels <= LARGEST_SIGMA))
        CV_Error_(Error::StsOutOfRange, ("sigma along %c is %g, or %g voxels, but must be from 0 to %g voxels",
                                         "xyz"[axis], sigma, voxels, LARGEST_SIGMA));
    return std::max(voxels, SMALLEST_SIGMA);
}

} // namespace

void gaussian(const Engine& engine, const Image& src, const Image& dst, const Vec3d& sigma) {
    const Geometry& geometry = src.geometry();
    std::vector<std::pair<int, LineFilter>> passes;
    for (int axis = 0; axis < geometry.dims; ++axis)
        if (const double voxels = inVoxels(sigma[axis], geometry, axis); sigma[axis] > 0 && geometry.size[axis] > 1)
            passes.emplace_back(axis, deriche(voxels, 0, 1));
    if (passes.empty())
        cast(engine, src, dst);
    for (const auto& [axis, filter] : passes)
        filterLines(engine, axis == passes[0].first ? src : dst, dst, axis, filter);
}

void gaussianAlong(const Engine& engine, const Image& src, const Image& dst, int axis, double sigma,
                   const GaussianOptions& options) {
    if (axis < 0 || axis >= src.geometry().dims)
        CV_Error_(Error::StsOutOfRange, ("a %dD image has no axis %d", src.geometry().dims, axis));
    if (options.order < 0 || options.order > 2)
        CV_Error_(Error::StsOutOfRange, ("the order of a Gaussian is 0, 1 or 2, not %d", options.order));
    if (!(sigma > 0))
        CV_Error_(Error::StsOutOfRange, ("sigma is %g, but must be positive", sigma));
    const double scale = options.normalizeAcrossScale ? std::pow(sigma, options.order) : 1;
    filterLines(engine, src, dst, axis, deriche(inVoxels(sigma, src.geometry(), axis), options.order, scale));
}

} // namespace cv::oclreg::detail
