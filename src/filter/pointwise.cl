// Filters in which each result comes from one value. The batch is the frames.
#include "compute/slices.h"
#include "filter/exact_cast.h"

KERNEL void castThroughFloat(GRID, IN(uchar) src, OUT(uchar) dst, int count, int srcType, int srcBytes, int dstType,
                             int dstBytes) {
    const Offset frame = (Offset)BATCH * count;
    FOR_EACH_VOXEL(at) {
        Real values[LIST_SLICES];
        Voxel place;
        UNROLLED_FOR(slice, LIST_SLICES) {
            inSlice(grid, at, slice, count, &place);
            values[slice] = loadPixel(src + frame * srcBytes, VARIANT(srcType), place, 1, 0);
        }
        UNROLLED_FOR(slice, LIST_SLICES)
            if (inSlice(grid, at, slice, count, &place))
                storePixel(dst + frame * dstBytes, VARIANT(dstType), place, 1, 0, values[slice]);
    }
}

KERNEL void castExactly(GRID, IN(uchar) src, OUT(uchar) dst, int srcType, int dstType, int dstBytes) {
    FOR_EACH_VOXEL(at)
        for (int lane = 0; lane < activeLanes(at); ++lane) {
            const Offset index = at.batch * voxelCount(grid) + at.offset + lane;
            storeInteger(dst, VARIANT(dstType), dstBytes, index, loadInteger(src, VARIANT(srcType), index));
        }
}

/// Copies the voxel first + index * steps of `src`, whose frames have `voxels` voxels of `words` words each.
KERNEL void pickVoxels(GRID, IN(uchar) src, OUT(uchar) dst, int voxels, int first, int stepX, int stepY, int stepZ,
                       int words, int wordBytes) {
    const Offset frame = (Offset)BATCH * words * wordBytes;
    FOR_EACH_COLUMN(column, 0)
        FOR_EACH_RUN(run, column, RUN_LENGTH(4))
            FOR_EACH_IN_RUN(k, run) {
                const Voxel at = voxelOfRun(grid, run, k);
                const Index voxel = at.x * stepX + (first + at.y * stepY + at.z * stepZ);
                copyPixel(src + frame * voxels, VARIANT(wordBytes), VARIANT(words), voxel, at,
                          dst + frame * voxelCount(grid));
            }
}
