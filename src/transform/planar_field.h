// Vector fields of the solvers: one plane for each component, in voxels.
#pragma once

INLINE void loadVector(GLOBAL const float* planes, const Grid grid, const Voxel at, Real* vector) {
    FOR_EACH_AXIS(axis)
        vector[axis] = load(planes + axis * voxelCount(grid), at);
}

INLINE void storeVector(GLOBAL float* planes, const Grid grid, const Voxel at, const Real* vector) {
    FOR_EACH_AXIS(axis)
        store(planes + axis * voxelCount(grid), at, vector[axis]);
}

/// x + field(x)
INLINE void displaced(GLOBAL const float* field, const Grid grid, const Voxel at, Real* point) {
    indicesOf(at, point);
    FOR_EACH_AXIS(axis)
        point[axis] += load(field + axis * voxelCount(grid), at);
}

INLINE Real dotProduct(const Real* a, const Real* b) {
    Real sum = splat(0.0f);
    FOR_EACH_AXIS(axis)
        sum += a[axis] * b[axis];
    return sum;
}
