// A chain at the voxels of a grid: its displacements, or the determinant of its Jacobian.
#include "transform/chain.h"

/// `identity` takes a voxel to the space in which the chain ends.
KERNEL void flatten(GRID, OUT(uchar) result, int determinant, LinearMap identity, float perVolume, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_VOXEL(at) {
        Real voxel[DIM];
        indicesOf(at, voxel);
        Trace trace;
        if (VARIANT(determinant)) {
            follow(&route, voxel, WITH_JACOBIAN, &trace);
            const Real volume = determinantOf(trace.jacobian[0], trace.jacobian[1], trace.jacobian[DIM - 1]);
            storePixel(result, PIXEL_FLOAT32, at, 1, 0, volume * perVolume);
        } else {
            follow(&route, voxel, 0, &trace);
            FOR_EACH_AXIS(axis)
                storePixel(result, PIXEL_FLOAT32, at, DIM, axis, trace.point[axis] - applyRow(identity.m[axis], voxel));
        }
    }
}
