// The resampler: each voxel goes through a chain of transforms and reads the source there.
#include "resample/stages.h"
#include "transform/column.h"

#define LONGEST_RUN RUN_LENGTH(4)

INLINE void mapFromCorner(const LinearMap* map, const Grid grid, const Corner corner, const Run run, Sample* samples) {
    FOR_EACH_IN_RUN(k, run) {
        Real voxel[DIM];
        indicesOf(inWholeResult(voxelOfRun(grid, run, k), corner), voxel);
        applyAffine(map, voxel, samples[k].point);
    }
}

/// A whole result gets a loop of its own, without the corner.
OUTLINED void applyMatrix(const LinearMap map, const Grid grid, const Run run, Sample* samples) {
    const Corner origin = {{0, 0, 0}};
    mapFromCorner(&map, grid, origin, run, samples);
}

OUTLINED void mapTileAffinely(const LinearMap map, const Grid grid, const Corner corner, const Run run,
                              Sample* samples) {
    mapFromCorner(&map, grid, corner, run, samples);
}

OUTLINED void mapFurther(const Route* route, bool aligned, SplineColumn* spline, const Run run, Sample* samples) {
    FOR_EACH_IN_RUN(k, run)
        takeSteps(route, aligned, spline, samples[k].point);
}

/// Subtracting a whole number is exact, so a tile blends with the same weights as the whole image.
OUTLINED void enterBox(const Corner corner, const Run run, Sample* samples) {
    FOR_EACH_IN_RUN(k, run)
        FOR_EACH_AXIS(axis)
            samples[k].point[axis] -= (float)corner.index[axis];
}

/// `aligned` says that transform/column.h applies, and `tiled` that either image is only a box of the whole.
KERNEL void resample(GRID, IN(uchar) src, OUT(uchar) dst, const Source source, const Outline outline,
                     const Corner srcStart, const Corner dstStart, int tiled, int method, int edge, int channels,
                     int srcType, int srcBytes, int wide, int dstType, int dstBytes, int aligned, CHAIN) {
    const Route route = ROUTE;
    const Layout layout = {VARIANT(channels), VARIANT(srcType), VARIANT(srcBytes), VARIANT(wide)};
    src += BATCH * voxelCount(source.grid) * layout.channels * layout.bytes;
    dst += BATCH * voxelCount(grid) * layout.channels * VARIANT(dstBytes);
    // On a GPU, only the lightest case gains from a run: the others need the registers.
    const bool light = VARIANT(method) == METHOD_NEAREST && route.firstOperation == STEP_NONE;
    const int length = light ? LONGEST_RUN : RUN_LENGTH(1);
    Sample samples[LONGEST_RUN];
    UNROLLED_FOR(k, LONGEST_RUN)
        UNROLLED_FOR(channel, CHANNEL_GROUP)
            samples[k].values[channel] = splat(0.0f);
    FOR_EACH_COLUMN(column, VARIANT(aligned)) {
        SplineColumn spline;
        if (VARIANT(aligned))
            beginSplineColumn(&chain, inWholeResult(voxelOfRun(grid, column, 0), dstStart), &spline);
        FOR_EACH_RUN(run, column, length) {
            if (VARIANT(tiled))
                mapTileAffinely(chain.head, grid, dstStart, run, samples);
            else
                applyMatrix(chain.head, grid, run, samples);
            if (route.firstOperation != STEP_NONE)
                mapFurther(&route, VARIANT(aligned), &spline, run, samples);
            applyBorders(outline, VARIANT(edge), run, samples);
            if (VARIANT(tiled))
                enterBox(srcStart, run, samples);
            if (VARIANT(method) <= METHOD_LABEL) {
                chooseVoxels(src, source, layout, VARIANT(method), run, samples);
                copyPixels(src, source, layout, grid, run, samples, dst);
                continue;
            }
            if (VARIANT(method) == METHOD_LINEAR)
                locateCells(src, source, layout, run, samples);
            for (int first = 0; first < layout.channels; first += CHANNEL_GROUP) {
                const int count = min(layout.channels - first, (int)CHANNEL_GROUP);
                if (VARIANT(method) == METHOD_LINEAR)
                    sampleLinearly(src, source, layout, first, count, run, samples);
                else
                    sampleSplines(src, source, layout.channels, VARIANT(method), first, count, run, samples);
                storeSamples(source.outside, VARIANT(edge), samples, VARIANT(dstType), layout.channels, first, count,
                             grid, run, dst);
            }
        }
    }
}
