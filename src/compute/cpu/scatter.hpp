// The scatter schedule for images on the CPU. Threads work far apart, so their atomic additions rarely meet.
#pragma once

INLINE int atomicAdd(int* address, int amount) {
    return __atomic_fetch_add(address, amount, __ATOMIC_RELAXED);
}

INLINE void atomicMax(uint* address, uint value) {
    uint old = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (old < value && !__atomic_compare_exchange_n(address, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

struct Window {};

#define DECLARE_WINDOW(window) Window window
#define FOR_EACH_SOURCE(at) FOR_EACH_VOXEL(at)
#define FOR_EACH_BRICK_CORNER(at) if (const Voxel at{}; false)

INLINE void expectToRead(const uchar*) {}
INLINE void aimWindow(Window*, const Index*) {}
INLINE void openWindow(Window*) {}
INLINE void emptyWindow(const Window*, const Sums*) {}

/// Under a smooth mapping, a lane's second corner along x is mostly the next lane's first: one addition serves both.
INLINE void addToCorners(const Window*, const Sums* sums, const Index* low, const Index* amounts) {
    const Index first = cellOffset(sums->step, low);
    for (int corner = 0; corner < 1 << DIM; corner += 2) {
        const Index index = first + cornerOffset(sums->step, corner);
        int waitingIndex = index[0], waiting = 0;
        for (int lane = 0; lane < LANES; ++lane) {
            const bool joined = index[lane] == waitingIndex;
            addToSum(sums, waitingIndex, joined ? 0 : waiting);
            addToSum(sums, index[lane], amounts[corner][lane] + (joined ? waiting : 0));
            waitingIndex = index[lane] + sums->step[0];
            waiting = amounts[corner + 1][lane];
        }
        addToSum(sums, waitingIndex, waiting);
    }
}

/// After FOR_EACH_TERM: raises *greatest to the largest of `value` over all lanes.
#define MERGE_MAXIMUM(greatest, value)                                                                                 \
    FOR_EACH_LANE(lane_)                                                                                               \
    atomicMax(greatest, (value)[lane_])
