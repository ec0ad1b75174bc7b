// B-splines whose order is known only at run time, for kernels that take few points.
#pragma once

#include "interpolate/cell.h"
#include "interpolate/spline.h"

/// The weights and slopes of an order from 0 to `highest`, a constant, and zeros after them.
INLINE void weightsOfOrder(int order, int highest, Real t, Real* weights, Real* slopes) {
    UNROLLED_FOR(k, highest + 1)
        weights[k] = slopes[k] = splat(0.0f);
    UNROLLED_FOR(candidate, highest + 1)
        if (order == candidate) {
            splineWeights(candidate, t, weights);
            if (candidate > 0)
                splineSlopes(candidate, t, slopes);
        }
}

INLINE Real sampleMirroredLinear(GLOBAL const float* plane, const Grid grid, const Real* point, Real* gradient) {
    Real folded[DIM], corners[CORNERS];
    FOR_EACH_AXIS(axis)
        folded[axis] = fmin(fabs(point[axis]), (float)(2 * grid.size[axis] - 2) - point[axis]);
    const Cell cell = locate(grid, folded);
    gatherCorners(plane, cell.first, cell.step, corners);
    const Real value = blendWithGradient(&cell, corners, gradient);
    FOR_EACH_AXIS(axis)
        gradient[axis] = folded[axis] == point[axis] ? gradient[axis] : -gradient[axis];
    return value;
}

/// The value and index-space gradient of mirrored coefficients, for orders 1 to 5. Any point is safe.
OUTLINED Real sampleAnyOrder(GLOBAL const float* coefficients, const Grid grid, int order, const Real* point,
                             Real* gradient) {
    if (order == 1)
        return sampleMirroredLinear(coefficients, grid, point, gradient);
    Real weights[DIM][MOST_TAPS], slopes[DIM][MOST_TAPS], value = splat(0.0f);
    Index nodes[DIM][MOST_TAPS];
    int stride = 1;
    FOR_EACH_AXIS(axis) {
        Real t;
        const Index first = firstNode(order, fmin(fmax(point[axis], -0.5f), (float)grid.size[axis] - 0.5f), &t);
        weightsOfOrder(order, MOST_TAPS - 1, t, weights[axis], slopes[axis]);
        UNROLLED_FOR(k, MOST_TAPS)
            nodes[axis][k] = mirrorIndex(first + k, grid.size[axis] - 1) * stride;
        stride *= grid.size[axis];
        gradient[axis] = splat(0.0f);
    }
    for (int z = 0; z <= (DIM == 3 ? order : 0); ++z)
        for (int y = 0; y <= order; ++y) {
            const Index row = DIM == 3 ? nodes[DIM - 1][z] + nodes[1][y] : nodes[1][y];
            const Real alongZ = DIM == 3 ? weights[DIM - 1][z] : splat(1.0f);
            Real line = splat(0.0f), lineSlope = splat(0.0f);
            for (int x = 0; x <= order; ++x) {
                const Real coefficient = gather(coefficients, row + nodes[0][x]);
                line += weights[0][x] * coefficient;
                lineSlope += slopes[0][x] * coefficient;
            }
            value += weights[1][y] * alongZ * line;
            gradient[0] += weights[1][y] * alongZ * lineSlope;
            gradient[1] += slopes[1][y] * alongZ * line;
            if (DIM == 3)
                gradient[DIM - 1] += weights[1][y] * slopes[DIM - 1][z] * line;
        }
    return value;
}
