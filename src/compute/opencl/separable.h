// The separable schedule on OpenCL. A group filters x and y of its tile in local memory, and marches along z with the
// last planes in registers.
#pragma once

INLINE float filterLocal(const float* weight, int radius, __local const float* centre, int stride) {
    float sum = weight[0] * centre[0];
    UNROLL for (int k = 1; k <= radius; ++k) sum += weight[k] * (centre[-k * stride] + centre[k * stride]);
    return sum;
}

/// Shifts `newest` into the 2 * radius + 1 values of `ring`, and filters them.
INLINE float filterRing(const float* weight, int radius, float* ring, float newest) {
    UNROLL for (int k = 0; k < 2 * radius; ++k) ring[k] = ring[k + 1];
    ring[2 * radius] = newest;
    float sum = weight[0] * ring[radius];
    UNROLL for (int k = 1; k <= radius; ++k) sum += weight[k] * (ring[radius - k] + ring[radius + k]);
    return sum;
}

// clang-format off
#define SEPARABLE(channels, radius, taps, produce, consume)                                                            \
    enum { WIDE_ = GROUP_X + 2 * (radius), HIGH_ = GROUP_Y + 2 * (radius), REACH_ = DIM == 3 ? (radius) : 0 };         \
    __local float produced_[channels][HIGH_ * WIDE_];                                                                  \
    __local float alongX_[channels][HIGH_ * GROUP_X];                                                                  \
    const int item_ = get_local_id(1) * GROUP_X + get_local_id(0);                                                     \
    const int left_ = (int)get_group_id(0) * GROUP_X - (radius), top_ = (int)get_group_id(1) * GROUP_Y - (radius);     \
    const int batch_ = BATCH, chunks_ = (int)get_num_groups(2) / grid.batch;                                           \
    const int chunk_ = (int)get_group_id(2) - batch_ * chunks_;                                                        \
    const int begin_ = grid.size[2] * chunk_ / chunks_, end_ = grid.size[2] * (chunk_ + 1) / chunks_;                  \
    float ring_[channels][2 * (radius) + 1] = {{0}};                                                                   \
    Real values[channels];                                                                                             \
    for (int z_ = begin_ - REACH_; z_ < end_ + REACH_; ++z_) {                                                         \
        for (int k_ = item_; k_ < HIGH_ * WIDE_; k_ += GROUP_ITEMS) {                                                  \
            const Voxel at = voxelAt(grid, clamp(left_ + k_ % WIDE_, 0, grid.size[0] - 1),                             \
                                     clamp(top_ + k_ / WIDE_, 0, grid.size[1] - 1),                                    \
                                     clamp(z_, 0, grid.size[2] - 1), batch_);                                          \
            produce;                                                                                                   \
            UNROLL for (int c_ = 0; c_ < (channels); ++c_) produced_[c_][k_] = values[c_];                             \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        for (int k_ = item_; k_ < HIGH_ * GROUP_X; k_ += GROUP_ITEMS)                                                  \
            UNROLL for (int c_ = 0; c_ < (channels); ++c_)                                                             \
                alongX_[c_][k_] = filterLocal((taps).weight[0], radius,                                                \
                                              produced_[c_] + k_ / GROUP_X * WIDE_ + k_ % GROUP_X + (radius), 1);      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        UNROLL for (int c_ = 0; c_ < (channels); ++c_) {                                                               \
            values[c_] = filterLocal((taps).weight[1], radius, alongX_[c_] + item_ + (radius) * GROUP_X, GROUP_X);     \
            if (DIM == 3)                                                                                              \
                values[c_] = filterRing((taps).weight[2], radius, ring_[c_], values[c_]);                              \
        }                                                                                                              \
        const Voxel at = voxelAt(grid, get_global_id(0), get_global_id(1), z_ - REACH_, batch_);                       \
        if (at.active && at.z >= begin_) {                                                                             \
            consume;                                                                                                   \
        }                                                                                                              \
    }
// clang-format on
