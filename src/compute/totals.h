// For kernels that hand a few numbers to the next kernel, with no trip to the host.
#pragma once

enum { MOST_TOTALS = 16 };

/// Adds up the `count` sums, a constant, that STORE_SUMS left in each of one or more `parts`. Take all that a kernel
/// needs in one call: PoCL's compile time doubles with each loop that may be skipped before a barrier.
INLINE void totalsOf(GLOBAL const float* partials, int parts, int count, float* totals) {
    UNROLLED_FOR(k, count)
        totals[k] = 0.0f;
    int part = 0;
    do {
        UNROLLED_FOR(k, count)
            totals[k] += partials[part * count + k];
    } while (++part < parts);
}

INLINE float totalOf(GLOBAL const float* partials, int parts, int count, int which) {
    float totals[MOST_TOTALS];
    totalsOf(partials, parts, count, totals);
    return totals[which];
}

/// The first voxel of the grid stores a value that all lanes share.
INLINE void storeOnce(GLOBAL float* place, const Voxel at, Real value) {
    const Grid one = {{1, 1, 1}, 1};
    if (at.offset == 0)
        store(place, voxelAt(one, 0, 0, 0, 0), value);
}
