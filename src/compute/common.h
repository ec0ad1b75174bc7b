// Small helpers for kernel bodies, in the common subset of OpenCL C and C++.
#pragma once

#define FOR_EACH_AXIS(axis) UNROLL for (int axis = 0; axis < DIM; ++axis)
#define UNROLLED_FOR(k, count) UNROLL for (int k = 0; k < (count); ++k)

INLINE Offset voxelCount(const Grid grid) {
    return (Offset)grid.size[0] * grid.size[1] * grid.size[2];
}

/// The voxel's indices as reals.
INLINE void indicesOf(const Voxel at, Real* point) {
    point[0] = toReal(at.x);
    point[1] = splat((float)at.y);
#if DIM == 3
    point[2] = splat((float)at.z);
#endif
}

/// Counter-based random bits: a bijective mix of xor-shifts and odd multipliers.
INLINE Bits scramble(Bits x) {
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

/// Uniform in [0, 1).
INLINE Real unitInterval(Bits random) {
    return toReal(asIndex(random >> 8)) * 0x1p-24f;
}
