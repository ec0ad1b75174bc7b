// Finds and removes folds of a displacement field.
#include "transform/planar_field.h"

/// The Jacobian determinants of the 2^DIM cells that meet at a voxel: the least, and their mean, which is the
/// determinant by central differences.
INLINE Real leastJacobian(GLOBAL const float* field, const Grid grid, const Voxel at, Real* mean) {
    Real edges[3][2][3];
    UNROLLED_FOR(axis, 3)
        UNROLLED_FOR(side, 2)
            UNROLLED_FOR(c, 3) {
                const int d = 2 * side - 1;
                edges[axis][side][c] = splat(c == axis ? 1.0f : 0.0f);
                if (axis < DIM && c < DIM) {
                    GLOBAL const float* plane = field + c * voxelCount(grid);
                    edges[axis][side][c] +=
                        (float)d * (loadNear(plane, grid, at, axis == 0 ? d : 0, axis == 1 ? d : 0, axis == 2 ? d : 0) -
                                    load(plane, at));
                }
            }
    Real least = splat(FLT_MAX);
    *mean = splat(0.0f);
    UNROLLED_FOR(corner, 1 << DIM) {
        const Real *a = edges[0][corner & 1], *b = edges[1][corner >> 1 & 1], *c = edges[2][corner >> 2];
        const Real volume = a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
                            a[2] * (b[0] * c[1] - b[1] * c[0]);
        least = fmin(least, volume);
        *mean += volume * (1.0f / (1 << DIM));
    }
    return least;
}

/// Risk rises from 0 at a determinant of `safe` to 1 at a fold. The maxima are of -least, -mean and mean.
KERNEL void findRisk(GRID, OUT(float) partials, IN(float) field, float safe, OUT(float) risk) {
    Real maxima[3] = {splat(-FLT_MAX), splat(-FLT_MAX), splat(-FLT_MAX)};
    FOR_EACH_TERM(at) {
        Real mean;
        const Real least = leastJacobian(field, grid, at, &mean);
        store(risk, at, clamp(1.0f - least / safe, 0.0f, 1.0f));
        maxima[0] = fmax(maxima[0], at.active ? -least : -FLT_MAX);
        maxima[1] = fmax(maxima[1], at.active ? -mean : -FLT_MAX);
        maxima[2] = fmax(maxima[2], at.active ? mean : -FLT_MAX);
    }
    STORE_MAXIMA(partials, maxima, 3);
}

INLINE void loadWithRisk(GLOBAL const float* field, GLOBAL const float* risk, const Grid grid, const Voxel at,
                         Real* values) {
    loadVector(field, grid, at, values);
    values[DIM] = load(risk, at);
}

INLINE void storeRelaxed(GLOBAL const float* field, GLOBAL float* result, const Grid grid, const Voxel at,
                         const Real* blurred, float keep) {
    Real own[DIM];
    loadVector(field, grid, at, own);
    // The share has to vary smoothly, or its own edge would fold.
    const Real share = fmin(4.0f * blurred[DIM], 1.0f);
    FOR_EACH_AXIS(axis)
        own[axis] = keep * (own[axis] + share * (blurred[axis] - own[axis]));
    storeVector(result, grid, at, own);
}

/// Blurs the field around voxels at risk, and scales all of it by `keep`.
KERNEL void relax(GRID, IN(float) field, IN(float) risk, Taps blur, float keep, OUT(float) result) {
    SEPARABLE(DIM + 1, 2, blur, loadWithRisk(field, risk, grid, at, values),
              storeRelaxed(field, result, grid, at, values, keep));
}
