// Similarity at every fixed voxel x, against the moving image at pose(x + field(x)).
#include "metric/correlation.h"
#include "metric/mind.h"
#include "metric/pair_statistics.h"
#include "transform/planar_field.h"

KERNEL void warpByField(GRID, IN(float) field, IN(float) fixedWeights, IN(float) values, IN(float) movingWeights,
                        Grid moving, LinearMap pose, OUT(float) warped, OUT(float) weights) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], mapped[DIM];
        displaced(field, grid, at, point);
        applyAffine(&pose, point, mapped);
        const Cell cell = locate(moving, mapped);
        store(warped, at, sampleLinear(values, &cell));
        const Real weight = weightAt(movingWeights, moving, mapped);
        store(weights, at, fixedWeights ? weight * load(fixedWeights, at) : weight);
    }
}

/// The three slopes of each window; or, to measure, its share of the cost.
INLINE void storeWindow(GLOBAL float* result, const Grid grid, const Voxel at, const Real* moments, float noise,
                        int measure) {
    Real slope[3];
    const Real squared = squaredCorrelation(moments, noise, slope);
    if (measure)
        store(result, at, -squared * moments[MOMENT_1]);
    else
        UNROLLED_FOR(k, 3)
            store(result + k * voxelCount(grid), at, slope[k]);
}

KERNEL void correlateWindows(GRID, IN(float) fixed, IN(float) warped, IN(float) weights, Taps window, float noise,
                             int measure, OUT(float) result) {
    SEPARABLE(MOMENTS, 2, window, momentsOf(load(fixed, at), load(warped, at), load(weights, at), values),
              storeWindow(result, grid, at, values, noise, measure));
}

/// A step is composed with the field, so it moves the warped image itself: the gradient is slope times that image's.
INLINE void storeGradient(GLOBAL float* gradient, const Grid grid, const Voxel at, GLOBAL const float* warped,
                          Real slope) {
    FOR_EACH_AXIS(axis) {
        const int x = axis == 0, y = axis == 1, z = axis == 2;
        const Real difference = loadNear(warped, grid, at, x, y, z) - loadNear(warped, grid, at, -x, -y, -z);
        store(gradient + axis * voxelCount(grid), at, 0.5f * slope * difference);
    }
}

/// A voxel lies in many windows, so it takes the sum of their slopes.
KERNEL void differentiateWindows(GRID, IN(float) slopes, Taps window, IN(float) fixed, IN(float) warped,
                                 IN(float) weights, OUT(float) gradient) {
    SEPARABLE(
        3, 2, window, UNROLLED_FOR(k, 3) values[k] = load(slopes + k * voxelCount(grid), at),
        storeGradient(gradient, grid, at, warped,
                      load(weights, at) * (values[0] * load(fixed, at) + values[1] * load(warped, at) + values[2])));
}

KERNEL void differentiateVoxels(GRID, IN(float) slopes, int binned, IN(float) fixed, IN(float) warped,
                                IN(float) weights, OUT(float) gradient) {
    FOR_EACH_VOXEL(at)
        storeGradient(gradient, grid, at, warped,
                      load(weights, at) * pairSlope(slopes, binned, load(fixed, at), load(warped, at)));
}

/// Adds `share` of MIND to the gradient; or, to measure, to the plane of costs.
KERNEL void addMind(GRID, IN(float) field, IN(float) fixed, IN(float) moving, IN(float) weights, float share,
                    int measure, GLOBAL float* result) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], own[MIND_CHANNELS], terms[DIM], structure;
        displaced(field, grid, at, point);
        UNROLLED_FOR(k, MIND_CHANNELS)
            own[k] = mindChannel(load(fixed + k / 4 * voxelCount(grid), at), k % 4);
        const Real distance = mindDistance(own, moving, grid, point, terms, &structure);
        // What one image lacks, such as a skull, would otherwise be squeezed out of its flat background.
        const Real weight = share * structure * load(weights, at);
        if (measure) {
            store(result, at, load(result, at) + weight * distance);
            continue;
        }
        FOR_EACH_AXIS(axis)
            terms[axis] = load(result + axis * voxelCount(grid), at) + weight * terms[axis];
        storeVector(result, grid, at, terms);
    }
}
