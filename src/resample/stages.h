// What the resampler does to a run of mapped points. The common pixel layouts get loops of their own, whose constants
// are worth much on the CPU; on OpenCL everything is constant already.
#pragma once

#include "interpolate/label.h"
#include "interpolate/nearest.h"
#include "interpolate/spline.h"
#include "resample/border.h"

/// A pixel is `channels` values of `bytes` bytes. To the methods that copy it, they are words of any meaning.
typedef struct {
    int channels;
    int type;
    int bytes;
    int wide; ///< 1, or 0 if a row has a single pixel.
} Layout;

typedef struct {
    Real point[DIM];
    Real share; ///< See applyBorder().
    Real values[CHANNEL_GROUP];
    Index voxel; ///< The one to copy, or the first of the cell.
    Real fraction[DIM];
} Sample;

OUTLINED void applyBorders(const Outline source, int edge, const Run run, Sample* samples) {
    if (edge == EDGE_CUTOFF) {
        FOR_EACH_IN_RUN(k, run)
            samples[k].share = applyBorder(&source, EDGE_CUTOFF, samples[k].point);
    } else {
        FOR_EACH_IN_RUN(k, run)
            samples[k].share = applyBorder(&source, edge, samples[k].point);
    }
}

INLINE void prefetchAhead(GLOBAL const uchar* src, const Source* source, int bytes, Index voxel) {
    prefetchPixels(src, bytes, (int)voxelCount(source->grid), asIndex(asBits(voxel) + (uint)source->ahead));
}

/// A stage of its own keeps the chains of dependent instructions short.
OUTLINED void locateCells(GLOBAL const uchar* src, const Source source, const Layout layout, const Run run,
                          Sample* samples) {
    FOR_EACH_IN_RUN(k, run) {
        const Cell cell = locate(source.grid, samples[k].point);
        samples[k].voxel = cell.first;
        FOR_EACH_AXIS(axis)
            samples[k].fraction[axis] = cell.fraction[axis];
        prefetchAhead(src, &source, layout.bytes * layout.channels, cell.first);
    }
}

OUTLINED void chooseVoxels(GLOBAL const uchar* src, const Source source, const Layout layout, int method, const Run run,
                           Sample* samples) {
    if (method == METHOD_LABEL) {
        FOR_EACH_IN_RUN(k, run)
            samples[k].voxel = labelVoxel(src, layout.bytes, layout.channels, locate(source.grid, samples[k].point));
    } else {
        FOR_EACH_IN_RUN(k, run)
            samples[k].voxel = nearestVoxel(source.grid, samples[k].point);
    }
}

INLINE void copyWords(GLOBAL const uchar* src, const Source* source, int bytes, int words, const Grid grid,
                      const Run run, const Sample* samples, GLOBAL uchar* dst) {
    FOR_EACH_IN_RUN(k, run) {
        prefetchAhead(src, source, bytes * words, samples[k].voxel);
        if (words > 1 && !anyLane(samples[k].share <= 0.0f)) {
            copyPixel(src, bytes, words, samples[k].voxel, voxelOfRun(grid, run, k), dst);
            continue;
        }
        for (int word = 0; word < words; ++word) {
            const Bits found = gatherWord(src, bytes, samples[k].voxel, words, word);
            const uint outside = word & 1 ? source->outsideBits[1] : source->outsideBits[0];
            storeWord(dst, bytes, voxelOfRun(grid, run, k), words, word, samples[k].share > 0.0f ? found : outside);
        }
    }
}

OUTLINED void copyPixels(GLOBAL const uchar* src, const Source source, const Layout layout, const Grid grid,
                         const Run run, const Sample* samples, GLOBAL uchar* dst) {
    if (layout.channels == 1 && layout.bytes == 4)
        copyWords(src, &source, 4, 1, grid, run, samples, dst);
    else if (layout.channels == 1 && layout.bytes == 1)
        copyWords(src, &source, 1, 1, grid, run, samples, dst);
    else if (layout.channels == 1 && layout.bytes == 2)
        copyWords(src, &source, 2, 1, grid, run, samples, dst);
    else if (layout.channels == 3 && layout.bytes == 1)
        copyWords(src, &source, 1, 3, grid, run, samples, dst);
    else
        copyWords(src, &source, layout.bytes, layout.channels, grid, run, samples, dst);
}

INLINE void blendPixels(GLOBAL const uchar* src, const Source* source, int wide, int type, int channels, int first,
                        int count, const Run run, Sample* samples) {
    Cell cell = locate(source->grid, samples[0].point);
    cell.step[0] = wide;
    Real corners[CHANNEL_GROUP * CORNERS];
    UNROLLED_FOR(channel, CHANNEL_GROUP)
        UNROLLED_FOR(corner, CORNERS)
            corners[channel * CORNERS + corner] = splat(0.0f);
    FOR_EACH_IN_RUN(k, run)
        if (anyLane(samples[k].share > 0.0f)) {
            gatherPixelCorners(src, type, channels, first, count, cell.count, samples[k].voxel, cell.step, corners);
            FOR_EACH_AXIS(axis)
                cell.fraction[axis] = samples[k].fraction[axis];
            FOR_EACH_OF_GROUP(channel, count)
                samples[k].values[channel] = blend(&cell, corners + channel * CORNERS);
        }
}

/// The `count` channels from `first` on, of the samples that are not outside.
OUTLINED void sampleLinearly(GLOBAL const uchar* src, const Source source, const Layout layout, int first, int count,
                             const Run run, Sample* samples) {
    if (layout.channels == 1 && layout.type == PIXEL_FLOAT32)
        blendPixels(src, &source, layout.wide, PIXEL_FLOAT32, 1, 0, 1, run, samples);
    else if (layout.channels == 1 && layout.type == PIXEL_INT16)
        blendPixels(src, &source, layout.wide, PIXEL_INT16, 1, 0, 1, run, samples);
    else if (layout.channels == 1 && layout.type == PIXEL_UINT16)
        blendPixels(src, &source, layout.wide, PIXEL_UINT16, 1, 0, 1, run, samples);
    else if (layout.channels == 1 && layout.type == PIXEL_UINT8)
        blendPixels(src, &source, layout.wide, PIXEL_UINT8, 1, 0, 1, run, samples);
    else if (layout.channels == 3 && layout.type == PIXEL_UINT8)
        blendPixels(src, &source, layout.wide, PIXEL_UINT8, 3, 0, 3, run, samples);
    else if (layout.channels == 4 && layout.type == PIXEL_UINT8)
        blendPixels(src, &source, layout.wide, PIXEL_UINT8, 4, 0, 4, run, samples);
    else
        blendPixels(src, &source, layout.wide, layout.type, layout.channels, first, count, run, samples);
}

OUTLINED Real sampleCoefficients(GLOBAL const float* from, const Grid grid, int channels, int method, const Real* at) {
    Real point[DIM];
    FOR_EACH_AXIS(axis)
        point[axis] = fmin(fmax(at[axis], -0.5f), (float)grid.size[axis] - 0.5f);
    switch (method) {
    case METHOD_SPLINE_2: return sampleSpline(from, grid, channels, 2, point);
    case METHOD_SPLINE_3: return sampleSpline(from, grid, channels, 3, point);
    case METHOD_SPLINE_4: return sampleSpline(from, grid, channels, 4, point);
    default: return sampleSpline(from, grid, channels, 5, point);
    }
}

/// As sampleLinearly(), from float coefficients.
OUTLINED void sampleSplines(GLOBAL const uchar* src, const Source source, int channels, int method, int first,
                            int count, const Run run, Sample* samples) {
    FOR_EACH_IN_RUN(k, run)
        if (anyLane(samples[k].share > 0.0f)) {
            prefetchAhead(src, &source, 4 * channels, nearestVoxel(source.grid, samples[k].point));
            FOR_EACH_OF_GROUP(channel, count)
                samples[k].values[channel] = sampleCoefficients((GLOBAL const float*)src + first + channel, source.grid,
                                                                channels, method, samples[k].point);
        }
}

INLINE void storeValues(float outside, int edge, const Sample* samples, int type, int channels, int first, int count,
                        const Grid grid, const Run run, GLOBAL uchar* dst) {
    FOR_EACH_IN_RUN(k, run) {
        const Real share = samples[k].share;
        Real values[CHANNEL_GROUP];
        FOR_EACH_OF_GROUP(channel, count) {
            Real value = samples[k].values[channel];
            if (edge == EDGE_CONSTANT)
                value = share < 1.0f ? outside + share * (value - outside) : value;
            values[channel] = share > 0.0f ? value : outside;
        }
        storePixels(dst, type, voxelOfRun(grid, run, k), channels, first, count, values);
    }
}

OUTLINED void storeSamples(float outside, int edge, const Sample* samples, int type, int channels, int first, int count,
                           const Grid grid, const Run run, GLOBAL uchar* dst) {
    if (channels == 1 && type == PIXEL_FLOAT32)
        storeValues(outside, edge, samples, PIXEL_FLOAT32, 1, 0, 1, grid, run, dst);
    else if (channels == 1 && type == PIXEL_UINT8)
        storeValues(outside, edge, samples, PIXEL_UINT8, 1, 0, 1, grid, run, dst);
    else if (channels == 1)
        storeValues(outside, edge, samples, type, 1, 0, 1, grid, run, dst);
    else if (channels == 3 && type == PIXEL_UINT8)
        storeValues(outside, edge, samples, PIXEL_UINT8, 3, 0, 3, grid, run, dst);
    else
        storeValues(outside, edge, samples, type, channels, first, count, grid, run, dst);
}
