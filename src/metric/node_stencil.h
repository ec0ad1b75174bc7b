// The nodes of a B-spline that reach a sampled point, with two derivatives of their weights.
#pragma once

#include "metric/sampled_abi.h"
#include "transform/chain.h"

/// taps[axis][n] are the nth derivatives of their weights.
typedef struct {
    Index first;
    Mask inside;
    Real taps[DIM][3][MOST_TAPS];
} Stencil;

/// `order` must be a constant.
INLINE void findStencil(const Placement* nodes, int order, bool curved, const Real* input, Stencil* stencil) {
    Real index[DIM];
    applyAffine(&nodes->toIndex, input, index);
    stencil->first = splatIndex(0);
    stencil->inside = splatIndex(-1);
    FOR_EACH_AXIS(k) {
        const int axis = DIM - 1 - k;
        Support support;
        findSupport(order, nodes->grid.size[axis], index[axis], curved, &support);
        stencil->inside &= support.inside;
        stencil->first = stencil->first * nodes->grid.size[axis] + support.first;
        Real lower[MOST_TAPS];
        if (curved)
            splineSlopes(order - 1, clamp(index[axis] - 0.5f * (float)(order - 1) - toReal(support.first), 0.0f, 1.0f),
                         lower);
        UNROLLED_FOR(tap, order + 1) {
            stencil->taps[axis][0][tap] = support.weights[tap];
            if (curved) {
                stencil->taps[axis][1][tap] = support.slopes[tap];
                stencil->taps[axis][2][tap] =
                    (tap > 0 ? lower[max(tap - 1, 0)] : splat(0.0f)) - (tap < order ? lower[tap] : splat(0.0f));
            }
        }
    }
}

/// How often the derivative along a and b differentiates along an axis.
INLINE int countAlong(int axis, int a, int b) {
    return (a == axis ? 1 : 0) + (b == axis ? 1 : 0);
}

/// The factor that row (y, z) of nodes has in the derivative along a and b. An axis of -1 is none.
INLINE Real rowFactor(const Stencil* stencil, int y, int z, int a, int b) {
    const Real alongY = stencil->taps[1][countAlong(1, a, b)][y];
    return DIM == 3 ? alongY * stencil->taps[DIM - 1][countAlong(2, a, b)][z] : alongY;
}

INLINE Index rowStart(const Placement* nodes, const Stencil* stencil, int y, int z) {
    return (stencil->first + (z * nodes->grid.size[1] + y) * nodes->grid.size[0]) * DIM;
}

#define FOR_EACH_ROW(y, z)                                                                                             \
    ROLLED_FOR(z, DIM == 3 ? order + 1 : 1)                                                                            \
        ROLLED_FOR(y, order + 1)
