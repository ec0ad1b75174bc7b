// The centred B-splines of orders 1 to 5.
#pragma once

#define MOST_TAPS 6

/// The first of the order + 1 nodes that reach x, and x's place in [0, 1) between two knots.
INLINE Index firstNode(int order, Real x, Real* fraction) {
    const Real shifted = x - 0.5f * (float)(order - 1);
    const Real node = floor(shifted);
    *fraction = shifted - node;
    return toIndex(node);
}

/// The weights of those nodes, by the recurrence of Cox and de Boor. `order` must be a constant; 0 gives a single 1.
INLINE void splineWeights(int order, Real t, Real* weights) {
    int factorial = 1;
    UNROLLED_FOR(k, order)
        factorial *= k + 1;
    weights[0] = splat((Scalar)1 / (Scalar)factorial);
    UNROLLED_FOR(lower, order) {

        weights[lower + 1] = t * weights[lower];
        UNROLLED_FOR(k, MOST_TAPS)
            if (k < lower) {
                const int j = lower - k;
                weights[j] = (t + (float)(k + 1)) * weights[j - 1] + ((float)(j + 1) - t) * weights[j];
            }
        weights[0] *= 1.0f - t;
    }
}

/// The derivatives of splineWeights(): differences of the weights of the order below.
INLINE void splineSlopes(int order, Real t, Real* slopes) {
    splineWeights(order - 1, t, slopes);
    Real previous = splat(0.0f);
    UNROLLED_FOR(k, order) {
        const Real weight = slopes[k];
        slopes[k] = previous - weight;
        previous = weight;
    }
    slopes[order] = previous;
}
