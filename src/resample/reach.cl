// Finds the box of the source that a tile of the result reads.
#include "resample/border.h"
#include "transform/chain.h"

/// The maxima are of each index, and then of its negative.
KERNEL void findReach(GRID, OUT(float) partials, const Outline source, const Corner corner, int edge, CHAIN) {
    const Route route = ROUTE;
    Real maxima[2 * DIM];
    UNROLLED_FOR(k, 2 * DIM)
        maxima[k] = splat(-FLT_MAX);
    FOR_EACH_TERM(at) {
        Real voxel[DIM];
        indicesOf(inWholeResult(at, corner), voxel);
        Trace trace;
        follow(&route, voxel, 0, &trace);
        // Under a cutoff, the resampler may round to just inside a point that is just outside here.
        Mask reads = at.active;
        FOR_EACH_AXIS(axis)
            if (edge == EDGE_CONSTANT || edge >= EDGE_CUTOFF)
                reads &= (trace.point[axis] > -2.0f) & (trace.point[axis] < (float)source.grid.size[axis] + 1.0f);
        applyBorder(&source, edge, trace.point);
        FOR_EACH_AXIS(axis) {
            maxima[axis] = fmax(maxima[axis], reads ? trace.point[axis] : -FLT_MAX);
            maxima[DIM + axis] = fmax(maxima[DIM + axis], reads ? -trace.point[axis] : -FLT_MAX);
        }
    }
    STORE_MAXIMA(partials, maxima, 2 * DIM);
}
