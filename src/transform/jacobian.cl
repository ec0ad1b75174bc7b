// The determinant of a chain's Jacobian at the voxels of a grid.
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
