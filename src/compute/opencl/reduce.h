// The reduce and scatter schedules on OpenCL: a few groups stride over the grid, and sum in a fixed order.
#pragma once

INLINE Voxel termAt(const Grid grid, uint offset) {
    const uint row = offset / grid.size[0], z = row / grid.size[1];
    const Voxel at = {
        offset - row * grid.size[0], z < grid.size[2], row - z * grid.size[1], z, get_group_id(2), offset};
    return at;
}

#define FOR_EACH_TERM(at)                                                                                              \
    for (Voxel at = termAt(grid, get_global_id(0)); at.active; at = termAt(grid, at.offset + get_global_size(0)))

/// Sums pass through local memory SUM_SIDE at a time: SUM_SIDE items share each, then one item finishes it.
enum { SUM_SIDE = 16 };

INLINE float combine(float a, float b, bool greatest) {
    return greatest ? fmax(a, b) : a + b;
}

INLINE void storeSums(GLOBAL float* partials, const Real* sums, int count, bool greatest, __local float* terms) {
    const int item = get_local_id(0), which = item / SUM_SIDE, part = item % SUM_SIDE;
    UNROLL for (int first = 0; first < count; first += SUM_SIDE) {
        UNROLL for (int k = 0; k < SUM_SIDE; ++k) terms[k * GROUP_ITEMS + item] =
            first + k < count ? sums[first + k] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        float sum = terms[which * GROUP_ITEMS + part];
        for (int k = 1; k < SUM_SIDE; ++k)
            sum = combine(sum, terms[which * GROUP_ITEMS + k * SUM_SIDE + part], greatest);
        terms[which * GROUP_ITEMS + part] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (part == 0 && first + which < count) {
            for (int k = 1; k < SUM_SIDE; ++k)
                sum = combine(sum, terms[which * GROUP_ITEMS + k], greatest);
            partials[(get_group_id(2) * get_num_groups(0) + get_group_id(0)) * count + first + which] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#define STORE_SUMS(partials, sums, count)                                                                              \
    __local float terms_[SUM_SIDE * GROUP_ITEMS];                                                                      \
    storeSums(partials, sums, count, false, terms_)

#define STORE_MAXIMA(partials, maxima, count)                                                                          \
    __local float terms_[SUM_SIDE * GROUP_ITEMS];                                                                      \
    storeSums(partials, maxima, count, true, terms_)

#define DECLARE_HISTOGRAM(bins, count)                                                                                 \
    __local uint bins[count];                                                                                          \
    for (int k_ = get_local_id(0); k_ < (count); k_ += GROUP_ITEMS)                                                    \
        bins[k_] = 0;                                                                                                  \
    barrier(CLK_LOCAL_MEM_FENCE)

INLINE void addToBins(__local uint* bins, Index bin, Index amount) {
    if (amount != 0)
        atomic_add(bins + bin, (uint)amount);
}

#define MERGE_HISTOGRAM(total, bins, count)                                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    for (int k_ = get_local_id(0); k_ < (count); k_ += GROUP_ITEMS)                                                    \
        if (bins[k_] != 0)                                                                                             \
    atomic_add((total) + k_, bins[k_])
