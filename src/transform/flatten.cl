// A chain's displacements at the voxels of a grid.
#include "transform/column.h"

/// `identity` takes a voxel to the space in which the chain ends. `aligned` says that transform/column.h applies.
KERNEL void flatten(GRID, OUT(uchar) field, LinearMap identity, int aligned, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_COLUMN(column, VARIANT(aligned)) {
        SplineColumn spline;
        if (VARIANT(aligned))
            beginSplineColumn(&chain, voxelOfRun(grid, column, 0), &spline);
        FOR_EACH_RUN(run, column, 1) {
            const Voxel at = voxelOfRun(grid, run, 0);
            Real voxel[DIM], point[DIM];
            indicesOf(at, voxel);
            applyAffine(&chain.head, voxel, point);
            takeSteps(&route, VARIANT(aligned), &spline, point);
            FOR_EACH_AXIS(axis)
                storePixel(field, PIXEL_FLOAT32, at, DIM, axis, point[axis] - applyRow(identity.m[axis], voxel));
        }
    }
}
