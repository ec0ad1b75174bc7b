#include "metric/sampled_image.hpp"

#include "filter/gaussian.hpp"
#include "filter/pointwise.hpp"
#include "filter/prefilter.hpp"
#include "metric/sampled_points.cl.hpp"
#include "resample/resampler.hpp"

namespace cv::oclreg::detail {
namespace {

/// e^-t I_k(t) from k = 0 on, until they hold 90% of the mass, normalised. They are the cosine transform of
/// e^(t (cos w - 1)), which the midpoint rule finds to full precision.
std::vector<float> discreteGaussian(double variance) {
    constexpr int steps = 256, longest = 32;
    std::vector<float> taps;
    double mass = 0;
    for (int k = 0; k < 2 || (mass < 0.9 && k <= longest); ++k) {
        double tap = 0;
        for (int step = 0; step < steps; ++step) {
            const double w = CV_PI * (step + 0.5) / steps;
            tap += std::exp(variance * (std::cos(w) - 1)) * std::cos(k * w) / steps;
        }
        taps.push_back(static_cast<float>(tap));
        mass += k == 0 ? tap : 2 * tap;
    }
    for (float& tap : taps)
        tap = static_cast<float>(tap / mass);
    return taps;
}

Image blurred(const Engine& engine, const Image& source, const ImageReduction& how) {
    const Geometry& grid = source.geometry();
    Image image(grid, PixelType::Float32);
    gaussian(engine, source, image, how.discreteKernel ? Vec3d() : how.sigma.mul(grid.spacing));
    for (int axis = 0; axis < grid.dims; ++axis)
        if (how.discreteKernel && how.sigma[axis] > 0) {
            const std::vector<float> taps = discreteGaussian(how.sigma[axis] * how.sigma[axis]);
            const Image next(grid, PixelType::Float32);
            engine.map({programs::sampled_points, "blurAlong", grid.dims}, gridOf(grid), engine.input(image), axis,
                       engine.upload(taps), static_cast<int>(taps.size()) - 1, engine.output(next));
            image = next;
        }
    return image;
}

} // namespace

SampledImage::SampledImage(const Engine& engine, const PyramidInput& input, const char* role)
    : engine_(engine), input_(input), role_(role), wholeMask_(input.mask), pixels_(input.levels.size()) {}

void SampledImage::advance() {
    pixels_[level_++] = Image();
    mask_.reset();
    coefficients_.clear();
    range_.reset();
}

Geometry SampledImage::geometryAt(size_t level) const {
    const ImageReduction& how = input_.levels[level];
    const Geometry source = how.fromNextLevel ? geometryAt(level + 1) : original();
    return how.interpolate ? decimatedGeometry(source, how.factors) : shrunkGeometry(source, how.factors);
}

const Image& SampledImage::pixelsAt(size_t level) {
    Image& image = pixels_[level];
    if (!image.empty())
        return image;
    const ImageReduction& how = input_.levels[level];
    const Image smooth = blurred(engine_, how.fromNextLevel ? pixelsAt(level + 1) : input_.image, how);
    if (how.factors == Vec3i::all(1))
        return image = smooth;
    if (how.interpolate)
        return image = resample(engine_, smooth, Transform(), geometryAt(level));
    image = Image(geometryAt(level), PixelType::Float32);
    shrink(engine_, smooth, image, how.factors);
    return image;
}

const PointMask& SampledImage::mask() {
    if (!mask_)
        mask_ = wholeMask_.eroded(input_.levels[level_].erosion);
    return *mask_;
}

Buffer SampledImage::coefficients(int order) {
    Image& image = coefficients_[order];
    if (image.empty())
        image = order < 2 ? pixels() : bsplinePrefilter(engine_, pixels(), order);
    return engine_.input(image);
}

Vec2d SampledImage::range() {
    if (range_)
        return *range_;
    const Geometry grid = geometry();
    const Image& bytes = mask().bytes();
    const std::vector<double> maxima =
        engine_.maxima({programs::sampled_points, "findRange", grid.dims}, gridOf(grid), 3, engine_.input(pixels()),
                       engine_.input(bytes), placementOf(bytes.geometry(), grid.indexToWorld()));
    if (maxima[2] > 0)
        CV_Error_(Error::StsBadArg, ("the %s image has values that are not finite", role_));
    if (maxima[0] < -maxima[1])
        CV_Error_(Error::StsBadArg, ("the %s mask, after any erosion, covers no voxel of its image", role_));
    return range_.emplace(-maxima[1], maxima[0]);
}

} // namespace cv::oclreg::detail
