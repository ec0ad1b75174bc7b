#include "metric/correlation.h"
#include "metric/pair_statistics.h"

KERNEL void sumMoments(GRID, OUT(float) partials, IN(float) fixed, IN(float) warped, IN(float) weights) {
    Real sums[MOMENTS];
    UNROLLED_FOR(k, MOMENTS)
        sums[k] = splat(0.0f);
    FOR_EACH_TERM(at)
        addMoments(load(fixed, at), load(warped, at), at.active ? load(weights, at) : 0.0f, sums);
    STORE_SUMS(partials, sums, MOMENTS);
}

/// Each member of the batch counts the next run of the `total` pairs, so that no bin overflows.
KERNEL void countPairs(GRID, IN(float) fixed, IN(float) warped, IN(float) weights, int total, GLOBAL uint* histograms) {
    DECLARE_HISTOGRAM(bins, BINS * BINS);
    const Offset start = (Offset)BATCH * grid.size[0];
    FOR_EACH_TERM(at) {
        const Index index = min(at.x, (int)(total - start) - 1);
        const Real unit = (at.active & (index == at.x)) ? gather(weights + start, index) * (float)HISTOGRAM_UNIT : 0.0f;
        Real t;
        const Index bin = firstBin(gather(fixed + start, index), gather(warped + start, index), &t);
        const Real s = 1.0f - t;
        const Real spline[4] = {s * s * s / 6.0f, 2.0f / 3.0f - t * t * (1.0f - 0.5f * t),
                                2.0f / 3.0f - s * s * (1.0f - 0.5f * s), t * t * t / 6.0f};
        UNROLLED_FOR(k, 4)
            addToBins(bins, bin + k, toIndex(spline[k] * unit + 0.5f));
    }
    MERGE_HISTOGRAM(histograms + BATCH * BINS * BINS, bins, BINS * BINS);
}
