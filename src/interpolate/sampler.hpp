// Launches the differentiable sampler on memory of one engine.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/sampler.hpp"

namespace cv::oclreg::detail {

struct SamplerInput {
    Buffer buffer;
    PixelType type;
};

struct SamplerJob {
    Engine engine;
    SamplerOptions options;
    int dims;
    Grid imageGrid, pointGrid; ///< With the same batch.
    int channels;
    bool interleaved; ///< Whether a voxel's channels are adjacent. Otherwise each is a plane.
    SamplerInput images, points;

    void forward(const Buffer& results) const;
    /// Leaves out a gradient whose buffer is empty.
    void backward(const SamplerInput& resultGradients, const Buffer& imageGradients,
                  const Buffer& pointGradients) const;
};

} // namespace cv::oclreg::detail
