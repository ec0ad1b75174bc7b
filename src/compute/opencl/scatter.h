// The scatter schedule for images on OpenCL. A work group is a compact brick of voxels. It adds within a window in
// local memory, and then hands each sum on once, which takes a small part of the atomic traffic. The window is the box
// around the cells of the brick's corners. Cells outside it add to global memory directly.
#pragma once

enum { WINDOW_ROUNDS = DIM == 3 ? 8 : 4, WINDOW_SUMS = WINDOW_ROUNDS * GROUP_ITEMS };

typedef struct {
    int sums[WINDOW_SUMS];
    int low[3], high[3]; ///< The range of the cells' first corners.
} Window;

INLINE int atomicAdd(GLOBAL int* address, int amount) {
    return atomic_add(address, amount);
}

INLINE void atomicMax(GLOBAL uint* address, uint value) {
    atomic_max(address, value);
}

INLINE int itemNumber(void) {
    return ((int)get_local_id(2) * (int)get_local_size(1) + (int)get_local_id(1)) * (int)get_local_size(0) +
           (int)get_local_id(0);
}

INLINE void clearWindow(__local Window* window) {
    const int item = itemNumber();
    UNROLLED_FOR(round, WINDOW_ROUNDS)
        window->sums[round * GROUP_ITEMS + item] = 0;
    if (item < DIM) {
        window->low[item] = INT_MAX;
        window->high[item] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#define DECLARE_WINDOW(window)                                                                                         \
    __local Window window[1];                                                                                          \
    clearWindow(window)

/// Items beyond the grid repeat its edge, and are not active.
INLINE Voxel sourceAt(const Grid grid) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int batch = BATCH, z = (int)get_global_id(2) - batch * ((int)get_global_size(2) / grid.batch);
    Voxel at = voxelAt(grid, min(x, grid.size[0] - 1), min(y, grid.size[1] - 1), min(z, grid.size[2] - 1), batch);
    at.active = x < grid.size[0] && y < grid.size[1] && z < grid.size[2];
    return at;
}

#define FOR_EACH_SOURCE(at) const Voxel at = sourceAt(grid);

INLINE void aimWindow(__local Window* window, const Index* low) {
    bool corner = true;
    UNROLLED_FOR(axis, 3)
        corner &= get_local_id(axis) == 0 || get_local_id(axis) == get_local_size(axis) - 1;
    if (corner)
        FOR_EACH_AXIS(axis) {
            atomic_min(window->low + axis, low[axis]);
            atomic_max(window->high + axis, low[axis]);
        }
}

/// The place in the image of a slot of the window, which starts at `origin` and has the steps `step`.
INLINE int imageIndex(const Sums* sums, int origin, const int* step, int slot) {
    UNROLL for (int axis = DIM - 1; axis > 0; --axis) {
        const int index = (int)(((float)slot + 0.5f) * native_recip((float)step[axis]));
        slot -= index * step[axis];
        origin += index * sums->step[axis];
    }
    return origin + slot * sums->step[0];
}

/// Adds the window's sums to the image and clears them. All additions are under way before the first one is checked.
INLINE void emptyWindow(__local Window* window, const Sums* sums, int origin, const int* step) {
    int amounts[WINDOW_ROUNDS], before[WINDOW_ROUNDS];
    const int item = itemNumber();
    UNROLLED_FOR(round, WINDOW_ROUNDS) {
        const int slot = round * GROUP_ITEMS + item;
        amounts[round] = window->sums[slot];
        before[round] = 0;
        if (amounts[round] != 0) {
            window->sums[slot] = 0;
            before[round] = atomicAdd(sums->low + imageIndex(sums, origin, step, slot), amounts[round]);
        }
    }
    UNROLLED_FOR(round, WINDOW_ROUNDS)
        if (overflows(before[round], amounts[round]))
            carry(sums, imageIndex(sums, origin, step, round * GROUP_ITEMS + item), amounts[round]);
}

INLINE void addToCorners(__local Window* window, const Sums* sums, const Index* low, const Index* amounts) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int start[DIM], within[DIM], step[3] = {0, 0, 0}, volume = 1;
    bool inside = true;
    FOR_EACH_AXIS(axis) {
        start[axis] = window->low[axis];
        within[axis] = low[axis] - start[axis];
        // A box that is too large loses the end of its last axes.
        const int room = (int)((WINDOW_SUMS + 0.5f) * native_recip((float)volume)) >> (DIM - 1 - axis);
        const int side = min(window->high[axis] - start[axis] + 2, room);
        inside &= (uint)within[axis] < (uint)(side - 1);
        step[axis] = volume;
        volume *= side;
    }
    if (inside)
        UNROLLED_FOR(corner, 1 << DIM)
            atomic_add(window->sums + cellOffset(step, within) + cornerOffset(step, corner), amounts[corner]);
    else
        UNROLLED_FOR(corner, 1 << DIM)
            addToSum(sums, cellOffset(sums->step, low) + cornerOffset(sums->step, corner), amounts[corner]);
    barrier(CLK_LOCAL_MEM_FENCE);
    emptyWindow(window, sums, cellOffset(sums->step, start), step);
}

/// After FOR_EACH_TERM: raises *greatest to the largest of `value` over all items.
#define MERGE_MAXIMUM(greatest, value)                                                                                 \
    __local uint greatest_;                                                                                            \
    if (get_local_id(0) == 0)                                                                                          \
        greatest_ = 0;                                                                                                 \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    atomic_max(&greatest_, value);                                                                                     \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    if (get_local_id(0) == 0)                                                                                          \
    atomicMax(greatest, greatest_)
