// Places where an image is exactly flat.
#include "metric/sampling.h"
#include "transform/planar_field.h"

INLINE Real slopeAt(GLOBAL const float* plane, const Grid grid, const Real* point) {
    Real gradient[DIM];
    sampleWithGradient(plane, grid, point, gradient);
    return sqrt(dotProduct(gradient, gradient));
}

/// Sums the slope at the listed points: at all, and at those in texture that meet a flat place of the other image.
/// Texture has a slope on every side too, unlike the outline of a plain shape.
KERNEL void sumUnmatchedTexture(GRID, OUT(float) partials, IN(float) points, IN(float) own, IN(float) ownWeights,
                                Grid ownGrid, IN(float) other, IN(float) otherWeights, Grid otherGrid, LinearMap pose,
                                int probes) {
    Real sums[2] = {splat(0.0f), splat(0.0f)};
    FOR_EACH_TERM(at) {
        Real point[DIM], mapped[DIM];
        loadVector(points, grid, at, point);
        applyAffine(&pose, point, mapped);
        const Real weight =
            at.active ? weightAt(ownWeights, ownGrid, point) * weightAt(otherWeights, otherGrid, mapped) : 0.0f;
        Real slope = splat(0.0f), least = splat(1.0f);
        // Both ways along each axis, and last the point itself. Unrolled, this would take long to compile.
        for (int k = 0; k < probes; ++k) {
            Real near[DIM];
            FOR_EACH_AXIS(axis)
                near[axis] = point[axis] + (axis == k / 2 ? (k % 2 ? 3.0f : -3.0f) : 0.0f);
            slope = slopeAt(own, ownGrid, near);
            least = fmin(least, slope);
        }
        sums[0] += weight * slope;
        sums[1] += ((least > 0.0f) & (slopeAt(other, otherGrid, mapped) == 0.0f)) ? weight * slope : 0.0f;
    }
    STORE_SUMS(partials, sums, 2);
}

/// A voxel is flat if it has an equal neighbour along every axis, which holds right up to the edge of a blank.
KERNEL void leaveOutFlat(GRID, IN(float) values, IN(float) weights, OUT(float) result) {
    FOR_EACH_VOXEL(at) {
        const Real own = load(values, at);
        Real change = splat(0.0f);
        FOR_EACH_AXIS(axis) {
            const int x = axis == 0, y = axis == 1, z = axis == 2;
            change += fmin(fabs(loadNear(values, grid, at, x, y, z) - own),
                           fabs(loadNear(values, grid, at, -x, -y, -z) - own));
        }
        store(result, at, change > 0.0f ? (weights ? load(weights, at) : splat(1.0f)) : 0.0f);
    }
}
