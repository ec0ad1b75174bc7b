// The scatter schedule for images: many voxels add integers to the corners of their cells. Integer sums do not depend
// on the order, so the result is repeatable. Launch the kernel with Schedule::Bricks, and write it as
//
//     DECLARE_WINDOW(window);
//     FOR_EACH_BRICK_CORNER(at)
//         aimWindow(&window, low);
//     openWindow(&window);
//     FOR_EACH_SOURCE(at)                              // These two steps may repeat, for other sums.
//         addToCorners(&window, &sums, low, amounts);  // Amounts are 0 in lanes that are not active.
//     emptyWindow(&window, &sums);
#pragma once

/// Amounts are under 2^SCATTER_BITS in magnitude, so those of one brick cannot overflow.
enum { SCATTER_BITS = 21 };

/// An image of sums, each low + 2^32 high.
typedef struct {
    GLOBAL int* low;
    GLOBAL int* high;        ///< May be null, since few jobs need it.
    GLOBAL uint* overflowed; ///< Becomes 1 if `high` was null, but needed.
    int step[3];             ///< From one voxel to the next along each axis.
} Sums;

/// Each back end defines these two as atomic operations. The first returns the old value.
INLINE int atomicAdd(GLOBAL int* address, int amount);
INLINE void atomicMax(GLOBAL uint* address, uint value);

INLINE bool overflows(int before, int amount) {
    const int after = (int)((uint)before + (uint)amount);
    return ((before ^ after) & (amount ^ after)) < 0;
}

/// Records that adding `amount` made a low word overflow.
INLINE void carry(const Sums* sums, int index, int amount) {
    if (sums->high)
        atomicAdd(sums->high + index, amount > 0 ? 1 : -1);
    else
        atomicMax(sums->overflowed, 1);
}

INLINE void addToSum(const Sums* sums, int index, int amount) {
    if (amount != 0 && overflows(atomicAdd(sums->low + index, amount), amount))
        carry(sums, index, amount);
}

/// From a cell's first corner to another, x fastest.
INLINE int cornerOffset(const int* step, int corner) {
    return (corner & 1) * step[0] + (corner >> 1 & 1) * step[1] + (corner >> 2) * step[2];
}

INLINE Index cellOffset(const int* step, const Index* low) {
    Index offset = splatIndex(0);
    FOR_EACH_AXIS(axis)
        offset += low[axis] * step[axis];
    return offset;
}

#ifndef __cplusplus
#include "compute/opencl/scatter.h"
#else
#include <compute/cpu/scatter.hpp> // Angle brackets keep it out of the OpenCL text.
#endif
