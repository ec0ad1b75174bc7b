// The sampler's kernel arguments, laid out alike on the host, on OpenCL and in the CPU kernels.
#pragma once

typedef struct {
    Grid image;
    int channels;
    int imageBytes, pointBytes, resultBytes; ///< Of one value of the images, the points and the result's gradient.
    float scale[3], shift[3];                ///< From a coordinate to an index.
    float mirrorAt;                          ///< The index of the first mirror: 0 or -0.5.
} Sampling;

/// The values of SamplerInterpolation.
enum { SAMPLE_NEAREST, SAMPLE_LINEAR, SAMPLE_CUBIC };

/// The values of SamplerBorder.
enum { SAMPLE_ZERO, SAMPLE_EDGE, SAMPLE_MIRROR };

/// How the channels of images and results lie in memory.
enum { ONE_CHANNEL, PLANES, INTERLEAVED };
