// Samples of the fixed image under a pose, and the chain rule back to the pose's matrix.
#pragma once

#include "metric/sampling.h"
#include "transform/planar_field.h"

#include "metric/pose_metric.h"

INLINE void clearSums(Real* sums) {
    UNROLLED_FOR(k, POSE_SUMS)
        sums[k] = splat(0.0f);
}

/// Point `k` of the patch around `centre`.
INLINE void patchPoint(const Real* centre, const Patch patch, int side, int k, Real* point) {
    FOR_EACH_AXIS(axis) {
        const int offset = k % side - side / 2;
        point[axis] = centre[axis] + (float)offset * patch.step[axis];
        k /= side;
    }
}

INLINE Real anchoredWeight(const AnchoredPose* pose, GLOBAL const float* weights, const Grid moving,
                           const Real* point) {
    Real mapped[DIM];
    applyPose(&pose->anchor, point, mapped);
    return weightAt(weights, moving, mapped);
}

/// Turns a gradient at the mapped point into three derivatives, by the values of the pose's rows at the point.
INLINE void byRows(const Real* gradient, const Real* mapped, Real scale, Real* rows) {
    FOR_EACH_AXIS(axis)
        rows[axis] = gradient[axis] * scale;
#if DIM == 2
    rows[2] = -dotProduct(gradient, mapped) * scale;
#else
    (void)mapped;
#endif
}

/// The moving value under the pose, and its derivatives by rows.
INLINE Real sampleByRows(GLOBAL const float* values, const Grid moving, const LinearMap* pose, const Real* point,
                         Real* rows) {
    Real mapped[DIM], gradient[DIM];
    const Real scale = applyPose(pose, point, mapped);
    const Real value = sampleWithGradient(values, moving, mapped, gradient);
    byRows(gradient, mapped, scale, rows);
    return value;
}

INLINE void addPoseGradient(Real factor, const Real* rows, const Real* point, Real* sums) {
    UNROLLED_FOR(row, 3) {
        const Real slope = factor * rows[row];
        FOR_EACH_AXIS(axis)
            sums[SUM_GRADIENT + 4 * row + axis] += slope * point[axis];
        sums[SUM_GRADIENT + 4 * row + 3] += slope;
    }
}
