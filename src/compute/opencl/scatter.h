// The scatter schedule for images on OpenCL. A work group is a compact brick of voxels. It adds within a window in
// local memory, and then hands each sum on once, which takes a small part of the atomic traffic. The window is the box
// around the cells of the brick's corners. Cells outside it add to global memory directly.
#pragma once

enum { WINDOW_SUMS = DIM == 3 ? 4096 : 2048, EMPTIED_AT_ONCE = 8 };

typedef struct {
    __local int* sums;
    __local int* bounds; ///< The least and the greatest first corner of a cell, for each axis.
    int start[DIM], side[DIM], step[3], volume;
} Window;

INLINE int atomicAdd(GLOBAL int* address, int amount) {
    return atomic_add(address, amount);
}

INLINE void atomicMax(GLOBAL uint* address, uint value) {
    atomic_max(address, value);
}

/// Starts to fetch what the work item will read after the barriers. NVIDIA's driver has no other way to ask for it.
INLINE void expectToRead(GLOBAL const uchar* address) {
#ifdef cl_nv_pragma_unroll
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

INLINE int itemNumber(void) {
    return ((int)get_local_id(2) * (int)get_local_size(1) + (int)get_local_id(1)) * (int)get_local_size(0) +
           (int)get_local_id(0);
}

INLINE Window clearWindow(__local int* sums, __local int* bounds) {
    const int item = itemNumber();
    UNROLLED_FOR(round, WINDOW_SUMS / GROUP_ITEMS)
        sums[round * GROUP_ITEMS + item] = 0;
    if (item < 2 * DIM)
        bounds[item] = item % 2 == 0 ? INT_MAX : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const Window window = {sums, bounds};
    return window;
}

#define DECLARE_WINDOW(window)                                                                                         \
    __local int sums_[WINDOW_SUMS], bounds_[2 * DIM];                                                                  \
    Window window = clearWindow(sums_, bounds_)

/// The voxel at a place within the brick, which is BRICK_LAYERS work groups high.
INLINE Voxel brickVoxel(const Grid grid, int x, int y, int z, bool clamped) {
    const int batch = BATCH, deep = (int)get_num_groups(2) / grid.batch;
    x += (int)get_group_id(0) * (int)get_local_size(0);
    y += (int)get_group_id(1) * (int)get_local_size(1) * BRICK_LAYERS;
    z += ((int)get_group_id(2) - batch * deep) * (int)get_local_size(2);
    Voxel at = clamped
                   ? voxelAt(grid, min(x, grid.size[0] - 1), min(y, grid.size[1] - 1), min(z, grid.size[2] - 1), batch)
                   : voxelAt(grid, x, y, z, batch);
    at.active = at.active && at.z < grid.size[2];
    return at;
}

INLINE Voxel brickCorner(const Grid grid, int corner) {
    return brickVoxel(grid, (corner & 1) * ((int)get_local_size(0) - 1),
                      (corner >> 1 & 1) * ((int)get_local_size(1) * BRICK_LAYERS - 1),
                      (corner >> 2) * ((int)get_local_size(2) - 1), true);
}

INLINE Voxel nextLayer(const Grid grid, Voxel at) {
    at.y += (int)get_local_size(1);
    at.offset += (int)get_local_size(1) * (Offset)grid.size[0];
    at.active = at.y < min(((int)get_group_id(1) + 1) * (int)get_local_size(1) * BRICK_LAYERS, grid.size[1]);
    return at;
}

#define FOR_EACH_SOURCE(at)                                                                                            \
    for (Voxel at = brickVoxel(grid, get_local_id(0), get_local_id(1), get_local_id(2), false); at.active;             \
         at = nextLayer(grid, at))

#define FOR_EACH_BRICK_CORNER(at)                                                                                      \
    if (itemNumber() < 8)                                                                                              \
        for (Voxel at = brickCorner(grid, itemNumber()); at.active; at.active = 0)

INLINE void aimWindow(const Window* window, const Index* low) {
    FOR_EACH_AXIS(axis) {
        atomic_min(window->bounds + 2 * axis, low[axis]);
        atomic_max(window->bounds + 2 * axis + 1, low[axis]);
    }
}

/// A box that is too large loses the end of its last axes.
INLINE void openWindow(Window* window) {
    barrier(CLK_LOCAL_MEM_FENCE);
    window->volume = 1;
    FOR_EACH_AXIS(axis) {
        const int room = (int)((WINDOW_SUMS + 0.5f) / (float)window->volume) >> (DIM - 1 - axis);
        window->start[axis] = window->bounds[2 * axis];
        window->side[axis] = min(window->bounds[2 * axis + 1] - window->start[axis] + 2, room);
        window->step[axis] = window->volume;
        window->volume *= window->side[axis];
    }
}

INLINE void addToCorners(const Window* window, const Sums* sums, const Index* low, const Index* amounts) {
    int within[DIM];
    bool inside = true;
    FOR_EACH_AXIS(axis) {
        within[axis] = low[axis] - window->start[axis];
        inside &= (uint)within[axis] < (uint)(window->side[axis] - 1);
    }
    // Points outside an image may crowd in one cell with nothing to add, so zeros are skipped.
    UNROLLED_FOR(corner, 1 << DIM)
        if (inside && amounts[corner] != 0)
            atomic_add(window->sums + cellOffset(window->step, within) + cornerOffset(window->step, corner),
                       amounts[corner]);
    if (!inside)
        UNROLLED_FOR(corner, 1 << DIM)
            addToSum(sums, cellOffset(sums->step, low) + cornerOffset(sums->step, corner), amounts[corner]);
}

/// Adds the window's sums to the image and clears them. Several additions are under way before the first is checked.
INLINE void emptyWindow(const Window* window, const Sums* sums) {
    // A slot's place in the image is linear in its quotients by the window's steps, which multiplications find.
    uint inverse[DIM];
    int skip[DIM];
    for (int axis = 1; axis < DIM; ++axis) {
        inverse[axis] = (uint)(0x1.0001p32f / (float)window->step[axis]);
        skip[axis] = (uint)sums->step[axis] - (uint)window->side[axis - 1] * sums->step[axis - 1];
    }
    const int origin = cellOffset(sums->step, window->start);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = itemNumber(); first < window->volume; first += EMPTIED_AT_ONCE * GROUP_ITEMS) {
        int amounts[EMPTIED_AT_ONCE], before[EMPTIED_AT_ONCE];
        uint index[EMPTIED_AT_ONCE];
        UNROLLED_FOR(k, EMPTIED_AT_ONCE) {
            const uint slot = first + k * GROUP_ITEMS;
            amounts[k] = window->sums[slot];
            window->sums[slot] = 0;
            index[k] = origin + slot * sums->step[0];
            for (int axis = 1; axis < DIM; ++axis)
                index[k] += mul_hi(slot, inverse[axis]) * skip[axis];
            before[k] = amounts[k] != 0 ? atomicAdd(sums->low + index[k], amounts[k]) : 0;
        }
        UNROLLED_FOR(k, EMPTIED_AT_ONCE)
            if (overflows(before[k], amounts[k]))
                carry(sums, index[k], amounts[k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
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
