// Filters in which each result comes from one value. The batch is the frames.
#include "filter/exact_cast.h"

KERNEL void castThroughFloat(GRID, IN(uchar) src, OUT(uchar) dst, int srcType, int srcBytes, int dstType,
                             int dstBytes) {
    const Offset frame = BATCH * voxelCount(grid);
    FOR_EACH_VOXEL(at)
        storePixel(dst + frame * dstBytes, VARIANT(dstType), at, 1, 0,
                   loadPixel(src + frame * srcBytes, VARIANT(srcType), at, 1, 0));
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
    FOR_EACH_VOXEL(at) {
        const Index voxel = at.x * stepX + (first + at.y * stepY + at.z * stepZ);
        for (int word = 0; word < words; ++word)
            storeWord(dst + frame * voxelCount(grid), VARIANT(wordBytes), at, words, word,
                      gatherWord(src + frame * voxels, VARIANT(wordBytes), voxel, words, word));
    }
}
