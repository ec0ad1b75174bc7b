// How metrics reach the moving image.
#pragma once

#include "interpolate/linear.h"
#include "transform/linear_map.h"

/// Poses are projective in 2D and affine in 3D. Returns the reciprocal of the homogeneous coordinate.
INLINE Real applyPose(const LinearMap* map, const Real* point, Real* mapped) {
#if DIM == 2
    return applyProjective(map, point, mapped);
#else
    applyAffine(map, point, mapped);
    return splat(1.0f);
#endif
}

/// How far a point counts in a scan: not at all outside it.
INLINE Real weightAt(GLOBAL const float* weights, const Grid grid, const Real* point) {
    Real weight = splat(1.0f);
    if (weights) {
        const Cell cell = locate(grid, point);
        weight = sampleLinear(weights, &cell);
    }
    return isInside(grid, point) ? weight : 0.0f;
}

/// Beyond the outermost voxel centres, the repeated edge has no slope.
INLINE void flattenOutside(const Grid grid, const Real* point, Real* gradient) {
    FOR_EACH_AXIS(axis)
        gradient[axis] = ((point[axis] < 0.0f) | (point[axis] > (float)(grid.size[axis] - 1))) ? 0.0f : gradient[axis];
}

INLINE Real sampleWithGradient(GLOBAL const float* plane, const Grid grid, const Real* point, Real* gradient) {
    const Cell cell = locate(grid, point);
    const Real value = sampleLinearWithGradient(plane, &cell, gradient);
    flattenOutside(grid, point, gradient);
    return value;
}
