// The distance between MIND-SSC descriptors (Heinrich et al., MICCAI 2013). Four 8-bit channels fill a word, and each
// word has a plane.
#pragma once

#include "metric/sampling.h"

#define MIND_WORDS DIM
#define MIND_CHANNELS (4 * MIND_WORDS)

INLINE Real mindChannel(Real word, int channel) {
    return toReal(asIndex(asBits(word) >> 8 * channel & 255U));
}

/// The mean squared difference between `own` and the descriptors interpolated at `point`, with its gradient there.
INLINE Real mindDistance(const Real* own, GLOBAL const float* descriptors, const Grid grid, const Real* point,
                         Real* gradient) {
    const float scale = 1.0f / (255.0f * 255.0f * MIND_CHANNELS);
    const Cell cell = locate(grid, point);
    Real distance = splat(0.0f);
    FOR_EACH_AXIS(axis)
        gradient[axis] = splat(0.0f);
    for (int word = 0; word < MIND_WORDS; ++word) {
        Real packed[CORNERS];
        gatherCorners(descriptors + word * voxelCount(grid), cell.first, cell.step, packed);
        UNROLLED_FOR(channel, 4) {
            Real corners[CORNERS], slope[DIM];
            UNROLLED_FOR(k, CORNERS)
                corners[k] = mindChannel(packed[k], channel);
            const Real difference = blendWithGradient(&cell, corners, slope) - mindChannel(own[word], channel);
            distance += difference * difference;
            FOR_EACH_AXIS(axis)
                gradient[axis] += difference * slope[axis];
        }
    }
    FOR_EACH_AXIS(axis)
        gradient[axis] *= 2.0f * scale;
    flattenOutside(grid, point, gradient);
    return distance * scale;
}
