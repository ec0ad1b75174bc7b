// The resampler: each voxel goes through a chain of transforms and reads the source there.
#include "interpolate/label.h"
#include "interpolate/nearest.h"
#include "interpolate/spline.h"
#include "resample/border.h"
#include "transform/chain.h"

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

/// A pixel is `channels` values of `bytes` bytes. The methods that copy it see 64-bit values as two channels.
KERNEL void resample(GRID, IN(uchar) src, OUT(uchar) dst, const Source source, int method, int edge, int channels,
                     int srcType, int srcBytes, int dstType, int dstBytes, CHAIN) {
    const Route route = ROUTE;
    const int count = VARIANT(channels);
    src += BATCH * voxelCount(source.grid) * count * VARIANT(srcBytes);
    dst += BATCH * voxelCount(grid) * count * VARIANT(dstBytes);
    FOR_EACH_VOXEL(at) {
        Real voxel[DIM];
        indicesOf(at, voxel);
        Trace trace;
        follow(&route, voxel, 0, &trace);
        const Real share = applyBorder(&source, VARIANT(edge), trace.point);
        const Cell cell = locate(source.grid, trace.point);
        if (VARIANT(method) <= METHOD_LABEL) {
            const Index chosen = VARIANT(method) == METHOD_LABEL ? labelVoxel(src, VARIANT(srcBytes), count, cell)
                                                                 : nearestVoxel(source.grid, trace.point);
            for (int k = 0; k < count; ++k) {
                const Bits word = gatherWord(src, VARIANT(srcBytes), chosen, count, k);
                const uint outside = k & 1 ? source.outsideBits[1] : source.outsideBits[0];
                storeWord(dst, VARIANT(dstBytes), at, count, k, share > 0.0f ? word : outside);
            }
            continue;
        }
        for (int k = 0; k < count; ++k) {
            Real value = splat(source.outside);
            if (anyLane(share > 0.0f)) {
                Real found, corners[CORNERS];
                if (VARIANT(method) == METHOD_LINEAR) {
                    gatherPixelCorners(src, VARIANT(srcType), count, k, cell.count, cell.first, cell.step, corners);
                    found = blend(&cell, corners);
                } else {
                    found = sampleCoefficients((GLOBAL const float*)src + k, source.grid, count, VARIANT(method),
                                               trace.point);
                }
                if (VARIANT(edge) == EDGE_CONSTANT)
                    found = share < 1.0f ? value + share * (found - value) : found;
                value = share > 0.0f ? found : value;
            }
            storePixel(dst, VARIANT(dstType), at, count, k, value);
        }
    }
}
