// B-spline interpolation of prefiltered coefficients, mirrored about the outermost voxels.
#pragma once

#include "interpolate/spline_weights.h"

/// ... 2 1 | 0 1 2 ... last | last - 1 ..., for an index at most 3 beyond either end.
INLINE Index mirrorIndex(Index index, int last) {
    UNROLLED_FOR(fold, 2) {
        index = max(index, -index);
        index = min(index, 2 * last - index);
    }
    return max(index, 0);
}

/// Unless the taps are `scattered`, those along x follow each other in memory.
INLINE Real sumTaps(GLOBAL const float* coefficients, int order, bool scattered, Index nodes[DIM][MOST_TAPS],
                    Real weights[DIM][MOST_TAPS]) {
    Real sum = splat(0.0f);
    ROLLED_FOR(z, DIM == 3 ? order + 1 : 1) {
        Real plane = splat(0.0f);
        ROLLED_FOR(y, order + 1) {
            const Index row = DIM == 3 ? nodes[DIM - 1][z] + nodes[1][y] : nodes[1][y];
            Real values[MOST_TAPS];
            if (scattered) {
                UNROLLED_FOR(x, order + 1)
                    values[x] = gather(coefficients, row + nodes[0][x]);
            } else {
                gatherRun(coefficients, row + nodes[0][0], order + 1, values);
            }
            Real line = splat(0.0f);
            UNROLLED_FOR(x, order + 1)
                line += weights[0][x] * values[x];
            plane += weights[1][y] * line;
        }
        sum += DIM == 3 ? weights[DIM - 1][z] * plane : plane;
    }
    return sum;
}

/// `order` must be a constant. The point must lie within half a voxel of the grid.
INLINE Real sampleSpline(GLOBAL const float* coefficients, const Grid grid, int channels, int order,
                         const Real* point) {
    Real weights[DIM][MOST_TAPS];
    Index nodes[DIM][MOST_TAPS];
    bool scattered = channels > 1;
    int stride = channels;
    FOR_EACH_AXIS(axis) {
        Real fraction;
        const Index first = firstNode(order, point[axis], &fraction);
        splineWeights(order, fraction, weights[axis]);
        UNROLLED_FOR(k, order + 1)
            nodes[axis][k] = first * stride + k * stride;
        if (anyLane((first < 0) | (first >= grid.size[axis] - order))) {
            UNROLLED_FOR(k, order + 1)
                nodes[axis][k] = mirrorIndex(first + k, grid.size[axis] - 1) * stride;
            scattered |= axis == 0;
        }
        stride *= grid.size[axis];
    }

    return scattered ? sumTaps(coefficients, order, true, nodes, weights)
                     : sumTaps(coefficients, order, false, nodes, weights);
}
