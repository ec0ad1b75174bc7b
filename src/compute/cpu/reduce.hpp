// The reduce and scatter schedules on the CPU. Tiles depend on the grid alone, so sums do not depend on the threads.
#pragma once

#define FOR_EACH_TERM(at) FOR_EACH_VOXEL(at)

INLINE float sumLanes(Real x) {
    float sum = 0;
    FOR_EACH_LANE(lane)
        sum += x[lane];
    return sum;
}

#define STORE_SUMS(partials, sums, count)                                                                              \
    for (int k_ = 0; k_ < (count); ++k_)                                                                               \
    (partials)[(Offset)tile.number * (count) + k_] = sumLanes((sums)[k_])

INLINE float greatestLane(Real x) {
    float greatest = x[0];
    FOR_EACH_LANE(lane)
        greatest = x[lane] > greatest ? x[lane] : greatest;
    return greatest;
}

#define STORE_MAXIMA(partials, maxima, count)                                                                          \
    for (int k_ = 0; k_ < (count); ++k_)                                                                               \
    (partials)[(Offset)tile.number * (count) + k_] = greatestLane((maxima)[k_])

#define DECLARE_HISTOGRAM(bins, count) uint bins[count] = {}

INLINE void addToBins(uint* bins, Index bin, Index amount) {
    FOR_EACH_LANE(lane)
        bins[bin[lane]] += amount[lane];
}

INLINE void mergeHistogram(uint* total, const uint* bins, int count) {
    for (int k = 0; k < count; ++k)
        if (bins[k] != 0)
            __atomic_fetch_add(total + k, bins[k], __ATOMIC_RELAXED);
}

#define MERGE_HISTOGRAM(total, bins, count) mergeHistogram(total, bins, count)
