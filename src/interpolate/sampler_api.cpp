// The public sampler: reads the layout off its arguments, and checks them.
#include "compute/array_call.hpp"
#include "context/outputs.hpp"
#include "interpolate/sampler.hpp"

#include <algorithm>

namespace cv::oclreg {
namespace {

using detail::Engine;
using detail::Grid;
using Sizes = std::vector<int>;

constexpr double CORE_SECONDS_PER_VALUE = 5e-9;

std::string describe(const Sizes& sizes, int channels) {
    const std::string text = detail::describeSizes(sizes);
    return channels == 1 ? text : text + format(" with %d channels", channels);
}

std::string describe(InputArray array) {
    return describe(detail::sizesOf(array), array.channels());
}

/// The grid of up to three sizes, outermost first, each voxel of which has `values` values.
Grid gridOfSizes(const Sizes& sizes, int batch, int values) {
    Grid grid{{1, 1, 1}, batch};
    std::copy(sizes.rbegin(), sizes.rend(), grid.size);
    const double count = static_cast<double>(values) * grid.size[0] * grid.size[1] * grid.size[2];
    if (count > detail::MAX_VALUES)
        CV_Error_(Error::StsOutOfRange,
                  ("a member of the batch holds %.0f values, but the limit is %zu", count, detail::MAX_VALUES));
    return grid;
}

const SamplerOptions& validated(const SamplerOptions& options) {
    if (options.border < SamplerBorder::Zero || options.border > SamplerBorder::Mirror)
        CV_Error_(Error::StsBadArg, ("%d is not a border of the sampler", static_cast<int>(options.border)));
    if (options.interpolation < SamplerInterpolation::Nearest || options.interpolation > SamplerInterpolation::Cubic)
        CV_Error_(Error::StsBadArg,
                  ("%d is not an interpolation of the sampler", static_cast<int>(options.interpolation)));
    return options;
}

/// One of the layouts that sample() describes.
struct Layout {
    int dims = 0, channels = 0;
    bool interleaved = false;
    Grid imageGrid{}, pointGrid{};
    Sizes resultSizes;

    Layout(InputArray images, InputArray points) : interleaved(points.channels() > 1) {
        if (images.empty() || points.empty())
            CV_Error(Error::StsBadArg, images.empty() ? "the images to sample are empty" : "there are no points");
        Sizes image = detail::sizesOf(images), point = detail::sizesOf(points);
        const auto require = [&](bool condition, const char* rule) {
            if (!condition)
                CV_Error(Error::StsBadSize, "cannot sample images of " + describe(images) + " at points of " +
                                                describe(points) + ": " + rule);
        };
        dims = interleaved ? points.channels() : point.back();
        require(dims == 2 || dims == 3, "a point has 2 or 3 coordinates, as channels or along the last axis");
        const int leading = static_cast<int>(image.size()) - dims;
        if (interleaved) {
            require(leading == 0 || leading == 1,
                    "images need an axis for each coordinate, and may have one for a batch");
        } else {
            require(leading == 2 && images.channels() == 1,
                    "points with one channel are a tensor, so the images must be N x C x [D x] H x W with one channel");
            point.pop_back();
        }
        channels = interleaved ? images.channels() : image[1];
        resultSizes = point;
        if (!interleaved)
            resultSizes.insert(resultSizes.begin() + 1, channels);

        const int batch = leading > 0 ? image[0] : 1;
        if (leading > 0) {
            require(point[0] == batch, "their first axes, the batch, differ");
            point.erase(point.begin());
        }
        image.erase(image.begin(), image.begin() + leading);
        // Axes of one point would leave lanes idle.
        point.erase(std::remove(point.begin(), point.end(), 1), point.end());
        require(point.size() <= 3, "points may be arranged over at most three axes");
        imageGrid = gridOfSizes(image, batch, channels);
        pointGrid = gridOfSizes(point, batch, std::max(channels, dims));
    }

    int resultChannels() const { return interleaved ? channels : 1; }

    double coreSeconds(InputArray points) const {
        return CORE_SECONDS_PER_VALUE * static_cast<double>(points.total()) * channels;
    }

    detail::SamplerJob job(const detail::ArrayCall& call, InputArray images, InputArray points,
                           const SamplerOptions& options) const {
        return {call.engine(),
                validated(options),
                dims,
                imageGrid,
                pointGrid,
                channels,
                interleaved,
                {call.input(images), pixelTypeOf(images.depth())},
                {call.input(points), pixelTypeOf(points.depth())}};
    }
};

detail::SamplerJob jobForImages(const std::vector<Image>& data, const SamplerOptions& options) {
    const Image &image = data[0], &points = data[1];
    if (image.empty() || points.empty())
        CV_Error(Error::StsBadArg, image.empty() ? "the image to sample is empty" : "there are no points");
    const int dims = image.geometry().dims;
    if (points.channels() != dims || points.frames() != image.frames())
        CV_Error_(Error::StsBadSize, ("the points need %d channels and %d frames, but have %d and %d", dims,
                                      image.frames(), points.channels(), points.frames()));
    const double values = static_cast<double>(points.geometry().total()) * image.channels() * image.frames();
    const Engine engine = Engine::select(options.device, data, CORE_SECONDS_PER_VALUE * values);
    return {engine,
            validated(options),
            dims,
            detail::gridOf(image.geometry(), image.frames()),
            detail::gridOf(points.geometry(), image.frames()),
            image.channels(),
            true,
            {engine.input(image), image.pixelType()},
            {engine.input(points), points.pixelType()}};
}

Image floatsLike(const Image& image, int channels) {
    return {image.geometry(), PixelType::Float32, channels, image.frameAxes()};
}

} // namespace

void sample(InputArray images, InputArray points, OutputArray dst, const SamplerOptions& options) {
    const Layout layout(images, points);
    detail::ArrayCall call(options.device, {images, points}, {dst}, layout.coreSeconds(points));
    const detail::SamplerJob job = layout.job(call, images, points, options);
    if (dst.needed())
        job.forward(call.output(dst, layout.resultSizes, CV_32FC(layout.resultChannels())));
    call.finish();
}

void sampleGradients(InputArray images, InputArray points, InputArray dstGradient, OutputArray imageGradient,
                     OutputArray pointGradient, const SamplerOptions& options) {
    const Layout layout(images, points);
    if (detail::sizesOf(dstGradient) != layout.resultSizes || dstGradient.channels() != layout.resultChannels())
        CV_Error(Error::StsUnmatchedSizes, "dstGradient is " + (dstGradient.empty() ? "empty" : describe(dstGradient)) +
                                               ", but the result is " +
                                               describe(layout.resultSizes, layout.resultChannels()));
    detail::ArrayCall call(options.device, {images, points, dstGradient}, {imageGradient, pointGradient},
                           4 * layout.coreSeconds(points));
    const detail::SamplerJob job = layout.job(call, images, points, options);
    const detail::SamplerInput pull{call.input(dstGradient), pixelTypeOf(dstGradient.depth())};
    // An output may be the same matrix as an input, so the shapes are read before any is created.
    const Sizes imageSizes = detail::sizesOf(images), pointSizes = detail::sizesOf(points);
    const int imageType = CV_32FC(images.channels()), pointType = CV_32FC(points.channels());
    job.backward(pull, call.output(imageGradient, imageSizes, imageType),
                 call.output(pointGradient, pointSizes, pointType));
    call.finish();
}

Image sample(const Image& image, const Image& points, const SamplerOptions& options) {
    const detail::SamplerJob job = jobForImages({image, points}, options);
    Image dst = floatsLike(points, image.channels());
    job.forward(job.engine.output(dst));
    return dst;
}

SamplerGradients sampleGradients(const Image& image, const Image& points, const Image& dstGradient,
                                 const SamplerOptions& options) {
    const detail::SamplerJob job = jobForImages({image, points, dstGradient}, options);
    if (dstGradient.geometry().size != points.geometry().size || dstGradient.channels() != image.channels() ||
        dstGradient.frames() != image.frames())
        CV_Error(Error::StsUnmatchedSizes,
                 "dstGradient must have the size of the points, and the channels and frames of the image");
    SamplerGradients gradients{floatsLike(image, image.channels()), floatsLike(points, points.channels())};
    job.backward({job.engine.input(dstGradient), dstGradient.pixelType()}, job.engine.output(gradients.image),
                 job.engine.output(gradients.points));
    return gradients;
}

} // namespace cv::oclreg
