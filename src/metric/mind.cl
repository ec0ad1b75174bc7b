#include "metric/mind.h"

/// Squared differences between the neighbours `reach` away along different axes. 2D has only four such pairs, so it
/// also compares each neighbour with the centre.
INLINE void neighbourDifferences(GLOBAL const float* plane, const Grid grid, const Voxel at, const Grid reach,
                                 Real* differences) {
    Real near[DIM][2];
    FOR_EACH_AXIS(axis)
        UNROLLED_FOR(side, 2) {
            const int d = (2 * side - 1) * reach.size[axis];
            near[axis][side] = loadNear(plane, grid, at, axis == 0 ? d : 0, axis == 1 ? d : 0, axis == 2 ? d : 0);
        }
    UNROLLED_FOR(k, MIND_CHANNELS) {
        const Real difference = DIM == 2 && k >= 4 ? near[k >> 1 & 1][k & 1] - load(plane, at)
                                                   : near[k / 4][k & 1] - near[(k / 4 + 1) % DIM][k >> 1 & 1];
        differences[k] = difference * difference;
    }
}

/// exp(-(distance - the least) / the mean of those).
INLINE void storeDescriptor(GLOBAL float* descriptors, const Grid grid, const Voxel at, const Real* distances,
                            float noise) {
    Real least = distances[0], sum = splat(0.0f);
    UNROLLED_FOR(k, MIND_CHANNELS) {
        least = fmin(least, distances[k]);
        sum += distances[k];
    }
    const Real scale = -1.0f / (fmax(sum * (1.0f / MIND_CHANNELS) - least, 0.0f) + noise);
    UNROLLED_FOR(word, MIND_WORDS) {
        Bits packed = asBits(splatIndex(0));
        UNROLLED_FOR(k, 4)
            packed |= asBits(toIndex(exp((distances[4 * word + k] - least) * scale) * 255.0f + 0.5f)) << 8 * k;
        store(descriptors + word * voxelCount(grid), at, asReal(packed));
    }
}

KERNEL void describe(GRID, IN(float) plane, Grid reach, Taps patch, float noise, OUT(float) descriptors) {
    SEPARABLE(MIND_CHANNELS, 1, patch, neighbourDifferences(plane, grid, at, reach, values),
              storeDescriptor(descriptors, grid, at, values, noise));
}
