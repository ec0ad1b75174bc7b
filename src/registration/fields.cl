// Carries displacement fields from one grid to another, and into world units.
#include "interpolate/linear.h"
#include "transform/linear_map.h"
#include "transform/planar_field.h"

/// Both grids have the same axes, so `toSource` is diagonal and its entries also convert displacements, or gradients.
KERNEL void regrid(GRID, IN(float) field, Grid source, LinearMap toSource, int gradient, OUT(float) result) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], mapped[DIM];
        indicesOf(at, point);
        applyAffine(&toSource, point, mapped);
        const Cell cell = locate(source, mapped);
        FOR_EACH_AXIS(axis)
            point[axis] = sampleLinear(field + axis * voxelCount(source), &cell) *
                          (gradient ? toSource.m[axis][axis] : 1.0f / toSource.m[axis][axis]);
        storeVector(result, grid, at, point);
    }
}

/// The same for displacements on grids that agree along x, which needs whole rows and no gathers.
KERNEL void regridRows(GRID, IN(float) field, Grid source, LinearMap toSource, OUT(float) result) {
    FOR_EACH_VOXEL(at) {
        const int own[3] = {0, at.y, at.z};
        int low[3] = {0, 0, 0};
        Cell cell;
        FOR_EACH_AXIS(axis) {
            const float place = toSource.m[axis][axis] * (float)own[axis] + toSource.m[axis][3];
            low[axis] = max((int)place, 0);
            cell.fraction[axis] = fmax(splat(place - (float)low[axis]), 0.0f);
        }
        FOR_EACH_AXIS(axis) {
            Real corners[CORNERS];
            UNROLLED_FOR(k, CORNERS)
                corners[k] = loadNear(field + axis * voxelCount(source), source, at, 0, low[1] + (k >> 1 & 1) - at.y,
                                      low[2] + (k >> 2) - at.z);
            store(result + axis * voxelCount(grid), at, blend(&cell, corners) * (1.0f / toSource.m[axis][axis]));
        }
    }
}

KERNEL void exportField(GRID, IN(float) field, LinearMap toWorld, OUT(uchar) vectors) {
    FOR_EACH_VOXEL(at) {
        Real vector[DIM], world[DIM];
        loadVector(field, grid, at, vector);
        applyAffine(&toWorld, vector, world);
        FOR_EACH_AXIS(axis)
            storePixel(vectors, PIXEL_FLOAT32, at, DIM, axis, world[axis]);
    }
}

KERNEL void importField(GRID, IN(uchar) vectors, LinearMap toVoxels, OUT(float) field) {
    FOR_EACH_VOXEL(at) {
        Real world[DIM], vector[DIM];
        FOR_EACH_AXIS(axis)
            world[axis] = loadPixel(vectors, PIXEL_FLOAT32, at, DIM, axis);
        applyAffine(&toVoxels, world, vector);
        storeVector(field, grid, at, vector);
    }
}
