// Linear resampling under a diagonal matrix, such as a change of spacing. It is for the CPU alone: a strip of the
// result goes down its rows, and each source row is blended along x once for all the rows beside it.
#include "interpolate/cell.h"
#include "transform/linear_map.h"

#define STRIP_VECTORS 32
/// A result row lies between two source rows in each of this many slices.
#define SLICES (DIM - 1)

/// What a vector of a strip has in common with those in the other rows.
typedef struct {
    Index first;
    Real fraction;
    Mask inside;
} Across;

typedef Real BlendedRow[STRIP_VECTORS][SLICES][CHANNEL_GROUP];

/// The corners that blendRow() needs. Two neighbours of three channels are six floats in a row.
INLINE void gatherColourPairs(const float* src, Index first, int sliceStep, Real* corners) {
    UNROLLED_FOR(slice, SLICES) {
        Real both[6];
        gatherRun(src, (first + slice * sliceStep) * 3, 6, both);
        UNROLLED_FOR(k, 6)
            corners[k % 3 * CORNERS + 2 * slice + k / 3] = both[k];
    }
}

INLINE void blendRow(GLOBAL const uchar* src, int type, int channels, const Cell* cell, int row, const Across* across,
                     int length, BlendedRow blended) {
    const int steps[3] = {1, DIM == 3 ? cell->step[2] : 0, 0};
    Real corners[CHANNEL_GROUP * CORNERS] = {};
    NO_UNROLL for (int k = 0; k < length; ++k) {
        const Index first = across[k].first + row;
        if (type == PIXEL_FLOAT32 && channels == 3)
            gatherColourPairs((const float*)src, first, steps[1], corners);
        else
            gatherPixelCorners(src, type, channels, 0, channels, cell->count, first, steps, corners);
        FOR_EACH_OF_GROUP(channel, channels)
            UNROLLED_FOR(slice, SLICES) {
                const Real* pair = corners + channel * CORNERS + 2 * slice;
                blended[k][slice][channel] = between(pair[0], pair[1], across[k].fraction);
            }
    }
}

INLINE void rescaleStrip(GLOBAL const uchar* src, const Grid source, const LinearMap* map, float outside, int type,
                         int channels, const Grid grid, Run run, int endY, GLOBAL uchar* dst) {
    Across across[STRIP_VECTORS];
    Real voxel[DIM], point[DIM] = {};
    FOR_EACH_IN_RUN(k, run) {
        indicesOf(voxelOfRun(grid, run, k), voxel);
        point[0] = applyRow(map->m[0], voxel);
        const Cell cell = locate(source, point);
        across[k] = {cell.first, cell.fraction[0], isInside(source, point)};
    }
    BlendedRow rows[2];
    int held[2] = {-1, -1};
    for (; run.y < endY; ++run.y) {
        indicesOf(voxelOfRun(grid, run, 0), voxel);
        applyAffine(map, voxel, point);
        point[0] = splat(0.0f);
        const Cell cell = locate(source, point);
        const Mask inside = isInside(source, point);
        // The upper of two rows is often the lower of the next two.
        const int lower = held[1] == cell.first[0] ? 1 : 0;
        NO_UNROLL for (int side = 0; side < 2; ++side) {
            const int row = cell.first[0] + side * cell.step[1];
            if (held[side ^ lower] != row)
                blendRow(src, type, channels, &cell, held[side ^ lower] = row, across, run.length, rows[side ^ lower]);
        }
        FOR_EACH_IN_RUN(k, run) {
            Real values[CHANNEL_GROUP] = {};
            FOR_EACH_OF_GROUP(channel, channels) {
                Real slices[SLICES];
                UNROLLED_FOR(slice, SLICES)
                    slices[slice] =
                        between(rows[lower][k][slice][channel], rows[1 - lower][k][slice][channel], cell.fraction[1]);
                const Real value =
                    DIM == 3 ? between(slices[0], slices[SLICES - 1], cell.fraction[DIM - 1]) : slices[0];
                values[channel] = (inside & across[k].inside) ? value : outside;
            }
            storePixels(dst, type, voxelOfRun(grid, run, k), channels, 0, channels, values);
        }
    }
}

/// The source has up to CHANNEL_GROUP channels, and at least two voxels along x.
KERNEL void rescale(GRID, IN(uchar) src, OUT(uchar) dst, const Grid source, const LinearMap map, float outside,
                    int channels, int type, int bytes) {
    src += BATCH * voxelCount(source) * channels * bytes;
    dst += BATCH * voxelCount(grid) * channels * bytes;
    const int vectors = (tile.end[0] - tile.begin[0] + LANES - 1) / LANES;
    for (int z = tile.begin[2]; z < tile.end[2]; ++z) {
        const Run top = {tile.begin[0], tile.begin[1], z, vectors, false};
        FOR_EACH_RUN(run, top, STRIP_VECTORS) {
            const auto as = [&](int knownType, int knownChannels) {
                rescaleStrip(src, source, &map, outside, knownType, knownChannels, grid, run, tile.end[1], dst);
            };
            if (channels == 1 && type == PIXEL_FLOAT32)
                as(PIXEL_FLOAT32, 1);
            else if (channels == 1 && type == PIXEL_UINT8)
                as(PIXEL_UINT8, 1);
            else if (channels == 1 && type == PIXEL_UINT16)
                as(PIXEL_UINT16, 1);
            else if (channels == 1 && type == PIXEL_INT16)
                as(PIXEL_INT16, 1);
            else if (channels == 3 && type == PIXEL_UINT8)
                as(PIXEL_UINT8, 3);
            else if (channels == 3 && type == PIXEL_FLOAT32)
                as(PIXEL_FLOAT32, 3);
            else
                as(type, channels);
        }
    }
}
