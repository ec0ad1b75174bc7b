// Pulls a displacement field toward landmarks. `points` holds planes of fixed points, then of their targets, in voxels.
#include "interpolate/linear.h"
#include "transform/planar_field.h"

/// How far each landmark is from its target, up to one unit of length. The grid lists the landmarks.
KERNEL void findMisses(GRID, IN(float) points, IN(float) field, Grid nodes, IN(float) unitsPerVoxel,
                       OUT(float) misses) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], miss[DIM], squared = splat(0.0f);
        loadVector(points, grid, at, point);
        loadVector(points + DIM * voxelCount(grid), grid, at, miss);
        const Cell cell = locate(nodes, point);
        FOR_EACH_AXIS(axis) {
            miss[axis] -= point[axis] + sampleLinear(field + axis * voxelCount(nodes), &cell);
            squared += miss[axis] * miss[axis] * unitsPerVoxel[axis] * unitsPerVoxel[axis];
        }
        FOR_EACH_AXIS(axis)
            miss[axis] *= rsqrt(fmax(squared, 1.0f));
        storeVector(misses, grid, at, miss);
    }
}

/// Adds a bump (1 - (r / reach)^2)^2 of each miss. Where bumps add up to more than 1, it takes their mean.
KERNEL void spreadMisses(GRID, IN(float) points, IN(float) misses, int count, IN(float) unitsPerVoxel, float reach,
                         GLOBAL float* field) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], pull[DIM], total = splat(0.0f);
        indicesOf(at, point);
        FOR_EACH_AXIS(axis)
            pull[axis] = splat(0.0f);
        for (int k = 0; k < count; ++k) {
            Real offset[DIM];
            FOR_EACH_AXIS(axis)
                offset[axis] = (point[axis] - points[axis * count + k]) * (unitsPerVoxel[axis] / reach);
            const Real root = fmax(1.0f - dotProduct(offset, offset), 0.0f);
            total += root * root;
            FOR_EACH_AXIS(axis)
                pull[axis] += root * root * misses[axis * count + k];
        }
        FOR_EACH_AXIS(axis)
            pull[axis] = load(field + axis * voxelCount(grid), at) + pull[axis] / fmax(total, 1.0f);
        storeVector(field, grid, at, pull);
    }
}
