// A linear transform as kernels take it. The host folds geometry into it, in doubles.
#pragma once

/// A homogeneous 4 x 4 matrix. The last row matters only to a homography.
typedef struct {
    Scalar m[4][4];
} LinearMap;

#ifdef DIM
INLINE Real applyRow(const Scalar* row, const Real* point) {
    Real sum = splat(row[3]);
    UNROLLED_FOR(k, DIM)
        sum += row[k] * point[k];
    return sum;
}

INLINE void applyAffine(const LinearMap* map, const Real* point, Real* mapped) {
    FOR_EACH_AXIS(axis)
        mapped[axis] = applyRow(map->m[axis], point);
}

/// Returns the reciprocal of the homogeneous coordinate.
INLINE Real applyProjective(const LinearMap* map, const Real* point, Real* mapped) {
    const Real scale = 1.0f / applyRow(map->m[3], point);
    FOR_EACH_AXIS(axis)
        mapped[axis] = applyRow(map->m[axis], point) * scale;
    return scale;
}
#endif
