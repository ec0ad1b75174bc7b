// The public filters: each is described once, and then run on an Image or on arrays.
#include "opencv2/oclreg/filter.hpp"

#include "compute/array_call.hpp"
#include "filter/gaussian.hpp"
#include "filter/pointwise.hpp"
#include "filter/prefilter.hpp"

#include <functional>

namespace cv::oclreg {
namespace {

using detail::borrowImage;
using detail::Engine;

struct Filter {
    Image src;
    Geometry geometry; ///< Of the result.
    PixelType type;
    std::function<void(const Engine&, const Image& dst)> run;

    double coreSeconds() const {
        if (src.empty())
            CV_Error(Error::StsBadArg, "the image to filter is empty");
        return 1e-9 * static_cast<double>(geometry.total()) * src.channels() * src.frames();
    }

    Image toImage(const String& device) const {
        const double seconds = coreSeconds();
        Image dst(geometry, type, src.channels(), src.frameAxes());
        run(Engine::select(device, {src, dst}, seconds), dst);
        return dst;
    }

    void toArray(InputArray array, OutputArray dst, const String& device) const {
        detail::ArrayCall call(device, {array}, {dst}, coreSeconds());
        run(call.engine(), call.outputImage(dst, geometry, type, src.channels()));
        call.finish();
    }
};

Filter casting(const Image& src, PixelType type) {
    return {src, src.geometry(), type, [=](auto& engine, auto& dst) { detail::cast(engine, src, dst); }};
}

Filter shrinking(const Image& src, const Vec3i& factors) {
    return {src, detail::shrunkGeometry(src.geometry(), factors), src.pixelType(),
            [=](auto& engine, auto& dst) { detail::shrink(engine, src, dst, factors); }};
}

Filter smoothing(const Image& src, const Vec3d& sigma) {
    return {src, src.geometry(), PixelType::Float32,
            [=](auto& engine, auto& dst) { detail::gaussian(engine, src, dst, sigma); }};
}

Filter smoothingAlong(const Image& src, int axis, double sigma, const GaussianOptions& options) {
    return {src, src.geometry(), PixelType::Float32,
            [=](auto& engine, auto& dst) { detail::gaussianAlong(engine, src, dst, axis, sigma, options); }};
}

Filter prefiltering(const Image& src, int order) {
    return {src, src.geometry(), PixelType::Float32,
            [=](auto& engine, auto& dst) { detail::bsplinePrefilter(engine, src, dst, order); }};
}

} // namespace

Image cast(const Image& src, PixelType type, const String& device) {
    return casting(src, type).toImage(device);
}

void cast(InputArray src, OutputArray dst, int depth, const String& device) {
    casting(borrowImage(src), pixelTypeOf(depth)).toArray(src, dst, device);
}

Image shrink(const Image& src, const Vec3i& factors, const String& device) {
    return shrinking(src, factors).toImage(device);
}

Image shrink(const Image& src, int factor, const String& device) {
    return shrink(src, Vec3i::all(factor), device);
}

void shrink(InputArray src, OutputArray dst, const Vec3i& factors, const String& device) {
    shrinking(borrowImage(src), factors).toArray(src, dst, device);
}

void shrink(InputArray src, OutputArray dst, int factor, const String& device) {
    shrink(src, dst, Vec3i::all(factor), device);
}

Image gaussian(const Image& src, const Vec3d& sigma, const String& device) {
    return smoothing(src, sigma).toImage(device);
}

Image gaussian(const Image& src, double sigma, const String& device) {
    return gaussian(src, Vec3d::all(sigma), device);
}

void gaussian(InputArray src, OutputArray dst, const Vec3d& sigma, const String& device) {
    smoothing(borrowImage(src), sigma).toArray(src, dst, device);
}

void gaussian(InputArray src, OutputArray dst, double sigma, const String& device) {
    gaussian(src, dst, Vec3d::all(sigma), device);
}

Image gaussianAlong(const Image& src, int axis, double sigma, const GaussianOptions& options) {
    return smoothingAlong(src, axis, sigma, options).toImage(options.device);
}

void gaussianAlong(InputArray src, OutputArray dst, int axis, double sigma, const GaussianOptions& options) {
    smoothingAlong(borrowImage(src), axis, sigma, options).toArray(src, dst, options.device);
}

Image bsplinePrefilter(const Image& src, int order, const String& device) {
    return prefiltering(src, order).toImage(device);
}

void bsplinePrefilter(InputArray src, OutputArray dst, int order, const String& device) {
    prefiltering(borrowImage(src), order).toArray(src, dst, device);
}

} // namespace cv::oclreg
