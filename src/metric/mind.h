// The distance between MIND-SSC descriptors (Heinrich et al., MICCAI 2013). Four 8-bit channels fill a word, and each
// word has a plane.
#pragma once

#include "metric/sampling.h"

#define STRUCTURE_GAIN 50.0f
#define MIND_WORDS DIM
#define MIND_CHANNELS (4 * MIND_WORDS)

INLINE Real mindChannel(Real word, int channel) {
    return toReal(asIndex(asBits(word) >> 8 * channel & 255U));
}

/// Sets the MIND_CHANNELS values of `own` to the descriptors interpolated at `point`.
INLINE void sampleDescriptor(GLOBAL const float* descriptors, const Grid grid, const Real* point, Real* own) {
    const Cell cell = locate(grid, point);
    UNROLLED_FOR(word, MIND_WORDS) {
        Real packed[CORNERS], corners[CORNERS];
        gatherCorners(descriptors + word * voxelCount(grid), cell.first, cell.step, packed);
        UNROLLED_FOR(channel, 4) {
            UNROLLED_FOR(k, CORNERS)
                corners[k] = mindChannel(packed[k], channel);
            own[4 * word + channel] = blend(&cell, corners);
        }
    }
}

/// From 0 for a flat place, where all channels are 255, to 1 for any clear structure.
INLINE Real structureOf(Real sumOfChannels) {
    return fmin((1.0f - sumOfChannels * (1.0f / (255.0f * MIND_CHANNELS))) * STRUCTURE_GAIN, 1.0f);
}

/// The mean squared difference between the channels `own` and the descriptors interpolated at `point`, with its
/// gradient there. `structure` receives that of the flatter of the two.
INLINE Real mindDistance(const Real* own, GLOBAL const float* descriptors, const Grid grid, const Real* point,
                         Real* gradient, Real* structure) {
    const float scale = 1.0f / (255.0f * 255.0f * MIND_CHANNELS);
    const Cell cell = locate(grid, point);
    Real distance = splat(0.0f), ownSum = splat(0.0f), excess = splat(0.0f);
    FOR_EACH_AXIS(axis)
        gradient[axis] = splat(0.0f);
    UNROLLED_FOR(word, MIND_WORDS) {
        Real packed[CORNERS];
        gatherCorners(descriptors + word * voxelCount(grid), cell.first, cell.step, packed);
        UNROLLED_FOR(channel, 4) {
            Real corners[CORNERS], slope[DIM];
            UNROLLED_FOR(k, CORNERS)
                corners[k] = mindChannel(packed[k], channel);
            const Real difference = blendWithGradient(&cell, corners, slope) - own[4 * word + channel];
            distance += difference * difference;
            ownSum += own[4 * word + channel];
            excess += difference;
            FOR_EACH_AXIS(axis)
                gradient[axis] += difference * slope[axis];
        }
    }
    FOR_EACH_AXIS(axis)
        gradient[axis] *= 2.0f * scale;
    flattenOutside(grid, point, gradient);
    *structure = fmin(structureOf(ownSum), structureOf(ownSum + excess));
    return distance * scale;
}
