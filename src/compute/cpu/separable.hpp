// The separable schedule on the CPU. Rows pass through rings that stay in cache, so memory is crossed once.
#pragma once

/// The filter across 2 * radius + 1 aligned rows, at one place in them.
template <int radius>
INLINE Real filterAcross(const float* weight, const Real* const* rows, int place) {
    Real sum = weight[0] * rows[radius][place];
    UNROLL for (int k = 1; k <= radius; ++k) sum += weight[k] * (rows[radius - k][place] + rows[radius + k][place]);
    return sum;
}

/// The filter along a row, which has a spare vector on each side for its repeated edges.
template <int radius>
INLINE void filterAlong(const float* weight, const Real* row, int length, Real* result) {
    const auto* values = (const float*)row;
    for (int x = 0; x < length; x += LANES) {
        Real sum = weight[0] * loadLanes(values + x, LANES);
        UNROLL for (int k = 1; k <= radius; ++k) sum +=
            weight[k] * (loadLanes(values + x - k, LANES) + loadLanes(values + x + k, LANES));
        result[x / LANES] = sum;
    }
}

/// Tiles of this schedule span whole rows.
template <int channels, int radius, class Produce, class Consume>
INLINE void runSeparable(const Tile& tile, const Grid& grid, const Taps taps, Produce produce, Consume consume) {
    constexpr int span = 2 * radius + 1, reachZ = DIM == 3 ? radius : 0, margin = (radius + LANES - 1) / LANES;
    const int length = grid.size[0], vectors = (length + LANES - 1) / LANES, padded = vectors + 2 * margin;
    const int line = channels * vectors, band = tile.end[1] - tile.begin[1];
    const size_t planeRingSize = DIM == 3 ? (size_t)span * band * line : 0;
    Real* produced = (Real*)tile.scratch(((size_t)channels * padded + (size_t)span * line + planeRingSize) * LANES);
    Real* rowRing = produced + channels * padded;
    Real* planeRing = rowRing + span * line;

    for (int plane = 0; plane < tile.end[2] - tile.begin[2] + 2 * reachZ; ++plane) {
        const int z = tile.begin[2] - reachZ + plane;
        for (int row = 0; row < band + 2 * radius; ++row) {
            const int y = tile.begin[1] - radius + row;
            for (int v = 0; v < vectors; ++v) {
                Real values[channels];
                produce(
                    voxelAt(grid, v * LANES, clamp(y, 0, grid.size[1] - 1), clamp(z, 0, grid.size[2] - 1), tile.batch),
                    values);
                UNROLL for (int c = 0; c < channels; ++c) produced[c * padded + margin + v] = values[c];
            }
            for (int c = 0; c < channels; ++c) {
                auto* values = (float*)(produced + c * padded + margin);
                UNROLL for (int k = 1; k <= radius; ++k) {
                    values[-k] = values[0];
                    values[length - 1 + k] = values[length - 1];
                }
            }
            for (int c = 0; c < channels; ++c)
                filterAlong<radius>(taps.weight[0], produced + c * padded + margin, length,
                                    rowRing + row % span * line + c * vectors);
            if (row < 2 * radius)
                continue;

            const Real* rows[span];
            UNROLL for (int k = 0; k < span; ++k) rows[k] = rowRing + (row + 1 + k) % span * line;
            int axis = 1;
            if constexpr (DIM == 3) {
                Real* column = planeRing + (size_t)(row - 2 * radius) * span * line;
                Real* newest = column + plane % span * line;
                for (int place = 0; place < line; ++place)
                    newest[place] = filterAcross<radius>(taps.weight[1], rows, place);
                if (plane < 2 * radius)
                    continue;
                UNROLL for (int k = 0; k < span; ++k) rows[k] = column + (plane + 1 + k) % span * line;
                axis = 2;
            }
            for (int v = 0; v < vectors; ++v) {
                Real values[channels];
                UNROLL for (int c = 0; c < channels; ++c) values[c] =
                    filterAcross<radius>(taps.weight[axis], rows, c * vectors + v);
                consume(voxelAt(grid, v * LANES, y - radius, z - reachZ, tile.batch), values);
            }
        }
    }
}

#define SEPARABLE(channels, radius, taps, produce, consume)                                                            \
    runSeparable<channels, radius>(                                                                                    \
        tile, grid, taps, [&](const Voxel& at, Real* values) { produce; },                                             \
        [&](const Voxel& at, Real* values) { consume; })
