// The Gaussian pyramid.
#include "filter/gaussian.hpp"
#include "filter/pointwise.hpp"
#include "image/arrays.hpp"
#include "resample/resampler.hpp"

#include <algorithm>
#include <utility>

namespace cv::oclreg {
namespace {

using detail::Engine;

constexpr int MOST_LEVELS = 31;

struct Level {
    Vec3i factors = Vec3i::all(1);
    Vec3d sigma;
};

int levelCount(const PyramidOptions& options) {
    const size_t factors = options.factors.size(), sigmas = options.sigmas.size();
    if (factors > 0 && sigmas > 0 && factors != sigmas)
        CV_Error_(Error::StsBadArg, ("the pyramid has factors for %zu levels, but sigmas for %zu", factors, sigmas));
    const int count = factors + sigmas > 0 ? static_cast<int>(std::max(factors, sigmas)) : options.levels;
    if (count < 1 || count > MOST_LEVELS)
        CV_Error_(Error::StsOutOfRange, ("a pyramid has 1 to %d levels, not %d", MOST_LEVELS, count));
    return count;
}

std::vector<Level> scheduleOf(const Image& src, const PyramidOptions& options) {
    if (src.empty())
        CV_Error(Error::StsBadArg, "the image for the pyramid is empty");
    const Geometry& geometry = src.geometry();
    std::vector<Level> levels(levelCount(options));
    for (size_t k = 0; k < levels.size(); ++k)
        for (int axis = 0; axis < geometry.dims; ++axis) {
            const size_t later = levels.size() - 1 - k;
            const int factor =
                std::min(options.factors.empty() ? 1 << later : options.factors[k][axis], geometry.size[axis]);
            const double usualSigma = later == 0 && factor == 1 ? 0 : std::max(factor, 1) * geometry.spacing[axis] / 2;
            levels[k].factors[axis] = factor;
            levels[k].sigma[axis] = options.sigmas.empty() ? usualSigma : options.sigmas[k][axis];
        }
    return levels;
}

double coreSeconds(const Image& src, const std::vector<Level>& levels) {
    return 2e-9 * static_cast<double>(src.geometry().total() * levels.size()) * src.channels() * src.frames();
}

double resultBytes(const Image& src) {
    return static_cast<double>(src.geometry().total() * sizeof(float)) * src.channels() * src.frames();
}

std::vector<Image> makeLevels(const Engine& engine, const Image& src, const std::vector<Level>& levels,
                              bool useShrink) {
    const Geometry& fine = src.geometry();
    const auto floatsOn = [&](const Geometry& grid) {
        return Image(grid, PixelType::Float32, src.channels(), src.frameAxes());
    };
    std::vector<Image> images;
    Image smooth;
    for (const Level& level : levels) {
        const Geometry coarse = (useShrink ? detail::shrunkGeometry : detail::decimatedGeometry)(fine, level.factors);
        if (smooth.empty())
            smooth = floatsOn(fine);
        detail::gaussian(engine, src, smooth, level.sigma);
        if (level.factors == Vec3i::all(1)) {
            images.push_back(std::exchange(smooth, Image()));
        } else if (useShrink) {
            images.push_back(floatsOn(coarse));
            detail::shrink(engine, smooth, images.back(), level.factors);
        } else {
            images.push_back(detail::resample(engine, smooth, Transform(), coarse));
        }
    }
    return images;
}

} // namespace

std::vector<Image> pyramid(const Image& src, const PyramidOptions& options) {
    const std::vector<Level> levels = scheduleOf(src, options);
    return makeLevels(Engine::select(options.device, {src}, coreSeconds(src, levels), resultBytes(src)), src, levels,
                      options.useShrink);
}

void pyramid(InputArray src, OutputArrayOfArrays dst, const PyramidOptions& options) {
    if (!dst.isMatVector() && !dst.isUMatVector())
        CV_Error(Error::StsBadArg, "the output of a pyramid is a vector of Mat or of UMat");
    const Image image = detail::borrowImage(src);
    const std::vector<Level> levels = scheduleOf(image, options);
    const Engine engine = Engine::selectForArrays(options.device, src.isUMat() || dst.isUMatVector(),
                                                  coreSeconds(image, levels), 2 * resultBytes(image));
    const std::vector<Image> images = makeLevels(engine, image, levels, options.useShrink);
    dst.create(static_cast<int>(images.size()), 1, CV_32FC(image.channels()));
    for (int k = 0; k < static_cast<int>(images.size()); ++k)
        detail::storeResult(images[k],
                            dst.isMatVector() ? _OutputArray(dst.getMatRef(k)) : _OutputArray(dst.getUMatRef(k)));
}

} // namespace cv::oclreg
