// A chain's Jacobian, or its determinant, at the voxels of a grid.
#include "transform/chain.h"

/// The chain ends in the index space that it starts in, which leaves the determinant as it is in the world.
KERNEL void determinants(GRID, OUT(float) result, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_VOXEL(at) {
        Real voxel[DIM];
        indicesOf(at, voxel);
        Trace trace;
        follow(&route, voxel, WITH_JACOBIAN, &trace);
        store(result, at, determinantOf(trace.jacobian[0], trace.jacobian[1], trace.jacobian[DIM - 1]));
    }
}

/// The chain ends in the world. `worldToIndex` turns derivatives along the index axes into those along the world's.
KERNEL void matrices(GRID, OUT(uchar) result, LinearMap worldToIndex, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_VOXEL(at) {
        Real voxel[DIM];
        indicesOf(at, voxel);
        Trace trace;
        follow(&route, voxel, WITH_JACOBIAN, &trace);
        UNROLLED_FOR(entry, DIM * DIM) {
            Real sum = splat(0.0f);
            FOR_EACH_AXIS(k)
                sum += trace.jacobian[k][entry / DIM] * worldToIndex.m[k][entry % DIM];
            storePixel(result, PIXEL_FLOAT32, at, DIM * DIM, entry, sum);
        }
    }
}
