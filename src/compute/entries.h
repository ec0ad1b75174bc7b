// The scatter schedule for a list whose entries add integers anywhere in a table. compute/entries.hpp launches it.
// The list is cut into runs, and each run has its own copy of the table. A CPU thread takes a whole run, and so needs
// no atomic operations. Integer sums do not depend on the order, or on how the list is cut.
#pragma once

INLINE Voxel entryAt(int index, int count) {
    const Grid list = {{count, 1, 1}, 1};
    return voxelAt(list, index, 0, 0, 0);
}

/// The copy of the table that an entry adds to.
INLINE GLOBAL int* tableOf(GLOBAL int* tables, int size, const Voxel at, int run) {
    return tables + (Offset)((int)at.offset / run) * size;
}

#ifndef __cplusplus
#define FOR_EACH_ENTRY(at, count, run) for (Voxel at = entryAt(get_global_id(0), count); at.active; at.active = 0)

/// table[first + k] += amounts[k], for a constant `count`.
INLINE void addRun(GLOBAL int* table, Index first, int count, const Index* amounts) {
    UNROLLED_FOR(k, count)
        if (amounts[k] != 0)
            atomic_add(table + first + k, amounts[k]);
}
#else
#include <compute/cpu/entries.hpp> // Angle brackets keep it out of the OpenCL text.
#endif
