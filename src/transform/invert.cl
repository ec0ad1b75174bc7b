// The inverse of a chain at the voxels of a grid.
#include "transform/inverse.h"

/// The chain ends in the grid's index space, and starts in that space moved by the last column of `toWorld`.
KERNEL void invertChain(GRID, OUT(uchar) field, OUT(float) residuals, LinearMap within, LinearMap beyond,
                        LinearMap toWorld, float tolerance, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_VOXEL(at) {
        Real target[DIM], guesses[2][DIM], source[DIM], miss[DIM], worldMiss[DIM];
        indicesOf(at, target);
        applyProjective(&within, target, guesses[0]);
        applyProjective(&beyond, target, guesses[1]);
        findSource(&route, target, guesses, tolerance, source, miss);
        FOR_EACH_AXIS(axis) {
            source[axis] -= target[axis];
            worldMiss[axis] = splat(0.0f);
        }
        addTurned(&toWorld, miss, worldMiss);
        Real square = splat(0.0f);
        FOR_EACH_AXIS(axis) {
            storePixel(field, PIXEL_FLOAT32, at, DIM, axis, applyRow(toWorld.m[axis], source));
            square += worldMiss[axis] * worldMiss[axis];
        }
        store(residuals, at, sqrt(square));
    }
}
