#include "interpolate/sampler.hpp"

#include "interpolate/sampler.cl.hpp"

namespace cv::oclreg::detail {
namespace {

#include "interpolate/sampler_abi.h"

Sampling samplingOf(const SamplerJob& job, PixelType resultType) {
    const SamplerOptions& options = job.options;
    Sampling sampling{job.imageGrid,
                      job.channels,
                      bytesPerValue(job.images.type),
                      bytesPerValue(job.points.type),
                      bytesPerValue(resultType),
                      {1, 1, 1},
                      {0, 0, 0},
                      options.alignCorners ? 0.0F : -0.5F};
    for (int axis = 0; options.normalized && axis < job.dims; ++axis) {
        const int size = job.imageGrid.size[axis];
        sampling.scale[axis] = static_cast<float>(options.alignCorners ? size - 1 : size) / 2;
        sampling.shift[axis] = static_cast<float>(size - 1) / 2;
    }
    return sampling;
}

/// The values of one member of the batch.
int valuesOf(const Grid& grid, int channels) {
    return grid.size[0] * grid.size[1] * grid.size[2] * channels;
}

Variant layoutOf(const SamplerJob& job) {
    if (job.channels == 1)
        return {"layout", ONE_CHANNEL};
    return {"layout", job.interleaved ? INTERLEAVED : PLANES};
}

} // namespace

void SamplerJob::forward(const Buffer& results) const {
    engine.run(Schedule::Bricks, {programs::sampler, "sampleForward", dims}, pointGrid, images.buffer, points.buffer,
               results, samplingOf(*this, PixelType::Float32), typeVariant("imageType", images.type),
               typeVariant("pointType", points.type), layoutOf(*this),
               Variant{"border", static_cast<int>(options.border)},
               Variant{"method", static_cast<int>(options.interpolation)});
}

void SamplerJob::backward(const SamplerInput& resultGradients, const Buffer& imageGradients,
                          const Buffer& pointGradients) const {
    const Variant resultType = typeVariant("resultType", resultGradients.type);
    const auto launch = [&](const Buffer& high, const Buffer& state) {
        engine.run(Schedule::Bricks, {programs::sampler, "sampleBackward", dims, dims == 3 ? 64 : 48}, pointGrid,
                   images.buffer, points.buffer, resultGradients.buffer, imageGradients, high, state, pointGradients,
                   samplingOf(*this, resultGradients.type), typeVariant("imageType", images.type),
                   typeVariant("pointType", points.type), resultType, layoutOf(*this),
                   Variant{"border", static_cast<int>(options.border)},
                   Variant{"method", static_cast<int>(options.interpolation)},
                   Variant{"forImages", !imageGradients.empty()}, Variant{"forPoints", !pointGradients.empty()});
    };
    if (imageGradients.empty()) {
        launch({}, {});
        return;
    }

    const int batch = pointGrid.batch, results = valuesOf(pointGrid, channels), sums = valuesOf(imageGrid, channels);
    const Buffer state = engine.zeros(size_t{1} + batch);
    engine.scatter({programs::sampler, "findPeak", 2}, gridOfSlices(results, batch), resultGradients.buffer, state,
                   results, bytesPerValue(resultGradients.type), resultType);
    const auto sumUp = [&](const Buffer& high) {
        engine.map({programs::sampler, "clearSums", 2}, gridOfSlices(sums, batch), imageGradients, sums);
        launch(high, state);
        engine.map({programs::sampler, "finishSums", 2}, gridOfSlices(sums, batch), imageGradients, high, state, sums,
                   static_cast<int>(options.interpolation), Variant{"wide", !high.empty()});
    };
    // 32 bits hold hundreds of the largest terms, so most jobs need no memory beyond their outputs. Both widths give
    // the same bits, so it does not matter that a passing overflow depends on the order of the additions.
    sumUp({});
    if (engine.download<unsigned>(state, 1)[0] != 0)
        sumUp(engine.zeros(static_cast<size_t>(sums) * batch));
}

} // namespace cv::oclreg::detail
