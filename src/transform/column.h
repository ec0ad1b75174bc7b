// A cubic B-spline whose last axis is that of the kernel's grid. Along a column only the weights of that axis change,
// so each plane of nodes is summed once for many voxels.
#pragma once

#include "transform/chain.h"

typedef struct {
    Support across[DIM - 1];
    Index top; ///< The node along the last axis that planes[0] belongs to.
    Real planes[4][DIM];
} SplineColumn;

INLINE void beginSplineColumn(const Chain* chain, const Voxel top, SplineColumn* column) {
    Real voxel[DIM];
    indicesOf(top, voxel);
    UNROLLED_FOR(axis, DIM - 1)
        findSupport(3, chain->first.grid.size[axis], applyRow(chain->head.m[axis], voxel), false,
                    &column->across[axis]);
    column->top = splatIndex(-4);
    UNROLLED_FOR(k, 4)
        FOR_EACH_AXIS(component)
            column->planes[k][component] = splat(0.0f);
}

/// Drops the first plane and sums the next one.
INLINE void advanceSplineColumn(Vectors vectors, const Grid grid, SplineColumn* column) {
    const Support* across = column->across;
    const Index row = DIM == 3 ? (column->top + 4) * grid.size[1] + across[DIM - 2].first : column->top + 4;
    column->top += 1;
    Real sum[DIM];
    FOR_EACH_AXIS(component)
        sum[component] = splat(0.0f);
    UNROLLED_FOR(y, DIM == 3 ? 4 : 1) {
        Real nodes[4 * DIM];
        gatherRun(vectors, ((row + y) * grid.size[0] + across[0].first) * DIM, 4 * DIM, nodes);
        UNROLLED_FOR(x, 4) {
            const Real weight = DIM == 3 ? across[0].weights[x] * across[DIM - 2].weights[y] : across[0].weights[x];
            FOR_EACH_AXIS(component)
                sum[component] += weight * nodes[x * DIM + component];
        }
    }
    FOR_EACH_AXIS(component) {
        UNROLLED_FOR(k, 3)
            column->planes[k][component] = column->planes[k + 1][component];
        column->planes[3][component] = sum[component];
    }
}

/// As takeFirstStep(), for the voxels of a column in rising order.
OUTLINED void stepInColumn(const Route* route, SplineColumn* column, Trace* trace) {
    const Step* step = &route->chain->first;
    Support along;
    findSupport(3, step->grid.size[DIM - 1], trace->point[DIM - 1], false, &along);
    column->top = max(column->top, along.first - 4);
    while (anyLane(column->top < along.first))
        advanceSplineColumn(route->vectors, step->grid, column);
    Displacement by;
    clearDisplacement(&by);
    by.inside = along.inside & column->across[0].inside & column->across[DIM - 2].inside;
    UNROLLED_FOR(k, 4)
        FOR_EACH_AXIS(component)
            by.value[component] += along.weights[k] * column->planes[k][component];
    displace(step, &by, 0, trace);
}

/// All the steps after the head of a chain. `column` is used only if the chain is `aligned`.
INLINE void takeSteps(const Route* route, bool aligned, SplineColumn* column, Real* point) {
    Trace trace;
    FOR_EACH_AXIS(axis)
        trace.point[axis] = point[axis];
    if (aligned)
        stepInColumn(route, column, &trace);
    else
        takeFirstStep(route, 0, &trace);
    takeOtherSteps(route, 0, &trace);
    FOR_EACH_AXIS(axis)
        point[axis] = trace.point[axis];
}
