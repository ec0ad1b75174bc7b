// From an image of any type to a scan.
#include "metric/sampling.h"

/// The maxima are of: the value, its negative, and whether a voxel is left out.
KERNEL void toGrey(GRID, OUT(float) partials, IN(uchar) pixels, int type, int channels, int colours, IN(uchar) mask,
                   int maskType, int maskChannels, int maskColours, Grid maskGrid, LinearMap toMask, OUT(float) grey) {
    Real maxima[3] = {splat(-FLT_MAX), splat(-FLT_MAX), splat(0.0f)};
    FOR_EACH_TERM(at) {
        Real value = splat(0.0f);
        for (int channel = 0; channel < colours; ++channel)
            value += loadPixel(pixels, type, at, channels, channel);
        Mask counts = fabs(value) < FLT_MAX;
        if (mask) {
            Real point[DIM], mapped[DIM];
            indicesOf(at, point);
            applyAffine(&toMask, point, mapped);
            Index nearest = splatIndex(0);
            UNROLLED_FOR(k, DIM) {
                const int size = maskGrid.size[DIM - 1 - k];
                nearest = nearest * size + toIndex(clamp(mapped[DIM - 1 - k] + 0.5f, 0.0f, (float)(size - 1)));
            }
            Real marks = splat(0.0f);
            for (int channel = 0; channel < maskColours; ++channel)
                marks += fabs(gatherPixel(mask, maskType, nearest * maskChannels + channel));
            counts &= isInside(maskGrid, mapped) & (marks > 0.0f);
        }
        store(grey, at, counts ? value : FLT_MAX);
        maxima[0] = fmax(maxima[0], (counts & at.active) ? value : -FLT_MAX);
        maxima[1] = fmax(maxima[1], (counts & at.active) ? -value : -FLT_MAX);
        maxima[2] = (at.active & !counts) ? 1.0f : maxima[2];
    }
    STORE_MAXIMA(partials, maxima, 3);
}

/// One random voxel from each of the runs that the plane divides into, and then the voxel after each.
KERNEL void pickPairs(GRID, IN(float) grey, int run, OUT(float) picked) {
    FOR_EACH_VOXEL(at) {
        const Index place = min(toIndex(unitInterval(scramble(asBits(at.x))) * (float)run), run - 1);
        UNROLLED_FOR(k, 2)
            store(picked + k * voxelCount(grid), at, gather(grey + k, at.x * run + place));
    }
}

KERNEL void normalise(GRID, GLOBAL float* grey, float low, float scale, OUT(float) weights) {
    FOR_EACH_VOXEL(at) {
        const Real value = load(grey, at);
        store(grey, at, value < FLT_MAX ? clamp((value - low) * scale, 0.0f, 1.0f) : 0.0f);
        if (weights)
            store(weights, at, value < FLT_MAX ? splat(1.0f) : 0.0f);
    }
}

/// The values are weighted already. What their weights lack comes from a coarser copy.
KERNEL void fillFromCoarser(GRID, GLOBAL float* values, IN(float) weights, IN(float) coarser, Grid coarse,
                            LinearMap toCoarse) {
    FOR_EACH_VOXEL(at) {
        const Real value = load(values, at), weight = load(weights, at);
        Real point[DIM], mapped[DIM];
        indicesOf(at, point);
        applyAffine(&toCoarse, point, mapped);
        const Cell cell = locate(coarse, mapped);
        const Real mean = value / fmax(weight, 1e-20f);
        const Real trust = fmin(4.0f * weight, 1.0f);
        store(values, at, coarser ? trust * mean + (1.0f - trust) * sampleLinear(coarser, &cell) : mean);
    }
}
