// compute/entries.h on the CPU. Runs and lists are a whole number of vectors long.
#pragma once

#define FOR_EACH_ENTRY(at, count, run)                                                                                 \
    for (int x_ = tile.begin[0] * (run); x_ < min(tile.end[0] * (run), count); x_ += LANES)                            \
        if (const Voxel at = entryAt(x_, count); true)

/// The reverse of gatherQuad(): a transposition, and one 128-bit addition for each lane.
INLINE void addQuad(int* table, const int* index, const Index* amounts) {
    using Quad = int __attribute__((vector_size(16)));
    const auto interleave = [](Index a, Index b, int half) {
        Index both{};
        FOR_EACH_LANE(lane)
            both[lane] = (lane % 2 == 0 ? a : b)[lane / 4 * 4 + 2 * half + lane % 4 / 2];
        return both;
    };
    UNROLLED_FOR(k, 4) {
        const Index row =
            interleave(interleave(amounts[0], amounts[2], k / 2), interleave(amounts[1], amounts[3], k / 2), k % 2);
        Quad quads[LANES / 4];
        memcpy(quads, &row, sizeof quads);
        UNROLLED_FOR(block, LANES / 4) {
            Quad sum;
            memcpy(&sum, table + index[4 * block + k], sizeof sum);
            sum += quads[block];
            memcpy(table + index[4 * block + k], &sum, sizeof sum);
        }
    }
}

INLINE void addRun(int* table, Index first, int count, const Index* amounts) {
    int index[LANES];
    spill(first, index);
    UNROLL for (int k = 0; k + 4 <= count; k += 4) addQuad(table + k, index, amounts + k);
    UNROLL for (int k = count / 4 * 4; k < count; ++k) FOR_EACH_LANE(lane) table[index[lane] + k] += amounts[k][lane];
}
