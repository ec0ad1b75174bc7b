// The differentiable sampler. The grid is that of the points.
//
// The image gradient is summed in fixed point. `state` holds an overflow flag, and then for each member of the batch
// the bits of the largest magnitude in the result's gradient, which sets the unit.
#include "compute/slices.h"
#include "interpolate/sampler.h"

/// The offset of a channel's first value in a batch of arrays of `voxels` voxels each.
INLINE Offset channelStart(Offset voxels, int channels, int layout, int batch, int channel) {
    return layout == INTERLEAVED ? (Offset)batch * channels * voxels + channel
                                 : ((Offset)batch * channels + channel) * voxels;
}

INLINE void readPoint(const Sampling* sampling, const Grid grid, GLOBAL const uchar* points, int type, const Voxel at,
                      Real* point) {
    FOR_EACH_AXIS(axis)
        point[axis] = loadPixel(points + at.batch * voxelCount(grid) * DIM * sampling->pointBytes, type, at, DIM, axis);
}

KERNEL void sampleForward(GRID, IN(uchar) images, IN(uchar) points, OUT(float) results, Sampling sampling,
                          int imageType, int pointType, int layout, int border, int method) {
    const int channels = VARIANT(layout) == ONE_CHANNEL ? 1 : sampling.channels;
    const int interleave = VARIANT(layout) == INTERLEAVED ? channels : 1;
    FOR_EACH_SOURCE(at) {
        Real point[DIM], taps[TAPS];
        readPoint(&sampling, grid, points, VARIANT(pointType), at, point);
        for (int channel = 0; channel < channels; ++channel) {
            const Offset from = channelStart(voxelCount(sampling.image), channels, VARIANT(layout), at.batch, channel);
            const Offset to = channelStart(voxelCount(grid), channels, VARIANT(layout), at.batch, channel);
            Real value = splat(-0.0f);
            FOR_EACH_PIECE(piece, VARIANT(method)) {
                const Stencil stencil = stencilAt(&sampling, VARIANT(border), VARIANT(method), point, piece);
                readTaps(images + from * sampling.imageBytes, VARIANT(imageType), sampling.image, interleave, &stencil,
                         taps);
                value += weigh(&stencil, taps, -1);
            }
            storePixel((GLOBAL uchar*)(results + to), PIXEL_FLOAT32, at, interleave, 0, value);
        }
    }
}

/// The biased exponent of the fixed-point unit: every magnitude up to `peak` is under 2^SCATTER_BITS units.
/// Cubic weights that a border folds together may reach 1.7, so they take another bit.
INLINE int unitExponent(uint peak, int method) {
    const uint roundedUp = peak + (1 << (24 - SCATTER_BITS));
    return max((int)(roundedUp >> 23) + (method == SAMPLE_CUBIC ? 2 : 1) - SCATTER_BITS, 1);
}

INLINE Real powerOfTwo(int biasedExponent) {
    return asReal(asBits(splatIndex(biasedExponent << 23)));
}

KERNEL void sampleBackward(GRID, IN(uchar) images, IN(uchar) points, IN(uchar) resultGradients, GLOBAL int* low,
                           GLOBAL int* high, GLOBAL uint* state, OUT(float) pointGradients, Sampling sampling,
                           int imageType, int pointType, int resultType, int layout, int border, int method,
                           int forImages, int forPoints) {
    const int channels = VARIANT(layout) == ONE_CHANNEL ? 1 : sampling.channels;
    const int interleave = VARIANT(layout) == INTERLEAVED ? channels : 1;
    const Real perUnit = powerOfTwo(VARIANT(forImages) ? 254 - unitExponent(state[1 + BATCH], VARIANT(method)) : 0);
    FOR_EACH_SOURCE(at) {
        const Offset first = channelStart(voxelCount(grid), channels, VARIANT(layout), at.batch, 0);
        expectToRead(points + (at.batch * voxelCount(grid) + at.offset) * DIM * sampling.pointBytes);
        expectToRead(resultGradients + (first + at.offset * interleave) * sampling.resultBytes);
    }
    DECLARE_WINDOW(window);
    if (VARIANT(forImages)) {
        FOR_EACH_BRICK_CORNER(at) {
            Real point[DIM];
            readPoint(&sampling, grid, points, VARIANT(pointType), at, point);
            FOR_EACH_PIECE(piece, VARIANT(method)) {
                const Stencil stencil = stencilAt(&sampling, VARIANT(border), VARIANT(method), point, piece);
                aimWindow(&window, stencil.low);
            }
        }
        openWindow(&window);
    }
    for (int channel = 0; channel < channels; ++channel) {
        const Offset image = channelStart(voxelCount(sampling.image), channels, VARIANT(layout), BATCH, channel);
        const Offset result = channelStart(voxelCount(grid), channels, VARIANT(layout), BATCH, channel);
        Sums sums = {VARIANT(forImages) ? low + image : low, high ? high + image : high, state, {0, 0, 0}};
        stepsOf(sampling.image, interleave, sums.step);
        FOR_EACH_SOURCE(at) {
            const Real pull =
                loadPixel(resultGradients + result * sampling.resultBytes, VARIANT(resultType), at, interleave, 0);
            GLOBAL uchar* totals =
                (GLOBAL uchar*)(pointGradients + (VARIANT(forPoints) ? at.batch * voxelCount(grid) * DIM : 0));
            Real point[DIM], gradient[DIM];
            readPoint(&sampling, grid, points, VARIANT(pointType), at, point);
            FOR_EACH_AXIS(axis)
                gradient[axis] =
                    VARIANT(forPoints) && channel > 0 ? loadPixel(totals, PIXEL_FLOAT32, at, DIM, axis) : splat(-0.0f);
            FOR_EACH_PIECE(piece, VARIANT(method)) {
                const Stencil stencil = stencilAt(&sampling, VARIANT(border), VARIANT(method), point, piece);
                Real taps[TAPS] = {splat(0.0f)};
                if (VARIANT(forPoints))
                    readTaps(images + image * sampling.imageBytes, VARIANT(imageType), sampling.image, interleave,
                             &stencil, taps);
                if (VARIANT(forImages)) {
                    Index shares[TAPS];
                    share(&stencil, (at.active & (fabs(pull) <= 0x1.fffffep127f)) ? pull * perUnit : 0.0f, shares);
                    addToCorners(&window, &sums, stencil.low, shares);
                }
                FOR_EACH_AXIS(axis)
                    gradient[axis] += pull * weigh(&stencil, taps, axis);
            }
            if (VARIANT(forPoints))
                FOR_EACH_AXIS(axis)
                    storePixel(totals, PIXEL_FLOAT32, at, DIM, axis, gradient[axis]);
        }
        if (VARIANT(forImages))
            emptyWindow(&window, &sums);
    }
}

KERNEL void findPeak(GRID, IN(uchar) values, GLOBAL uint* state, int count, int bytes, int resultType) {
    Index peak = splatIndex(0);
    FOR_EACH_TERM(at)
        UNROLLED_FOR(slice, LIST_SLICES) {
            Voxel place;
            inSlice(grid, at, slice, count, &place);
            const Real value = loadPixel(values + (Offset)at.batch * count * bytes, VARIANT(resultType), place, 1, 0);
            peak = max(peak, asIndex(asBits(fabs(value))));
        }
    MERGE_MAXIMUM(state + 1 + BATCH, asBits(peak));
}

KERNEL void clearSums(GRID, OUT(int) sums, int count) {
    FOR_EACH_VOXEL(at)
        UNROLLED_FOR(slice, LIST_SLICES) {
            Voxel place;
            if (inSlice(grid, at, slice, count, &place))
                store(sums + (Offset)at.batch * count, place, splatIndex(0));
        }
}

/// Turns the low words into floats, in place.
KERNEL void finishSums(GRID, OUT(int) low, IN(int) high, IN(uint) state, int count, int method, int wide) {
    const uint peak = state[1 + BATCH];
    const Real unit =
        peak >> 23 == 0xff ? asReal(asBits(splatIndex(0x7fc00000))) : powerOfTwo(unitExponent(peak, method));
    const Offset start = (Offset)BATCH * count;
    FOR_EACH_VOXEL(at) {
        Real sums[LIST_SLICES];
        Voxel place;
        UNROLLED_FOR(slice, LIST_SLICES) {
            const bool exists = inSlice(grid, at, slice, count, &place);
            sums[slice] = toReal(exists ? load(low + start, place) : splatIndex(0));
            if (VARIANT(wide))
                sums[slice] += toReal(load(high + start, place)) * 0x1p32f;
        }
        UNROLLED_FOR(slice, LIST_SLICES)
            if (inSlice(grid, at, slice, count, &place))
                store(low + start, place, asIndex(asBits(sums[slice] * unit)));
    }
}
