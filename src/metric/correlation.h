// Squared correlation of weighted pairs (f, m) of fixed and moving values, over a window or a whole image.
#pragma once

/// Sums of the weight times 1, f, m, f f, m m and f m.
enum { MOMENT_1, MOMENT_F, MOMENT_M, MOMENT_FF, MOMENT_MM, MOMENT_FM, MOMENTS };

#ifdef DIM
INLINE void momentsOf(Real f, Real m, Real weight, Real* moments) {
    moments[MOMENT_1] = weight;
    moments[MOMENT_F] = weight * f;
    moments[MOMENT_M] = weight * m;
    moments[MOMENT_FF] = moments[MOMENT_F] * f;
    moments[MOMENT_MM] = moments[MOMENT_M] * m;
    moments[MOMENT_FM] = moments[MOMENT_F] * m;
}

INLINE void addMoments(Real f, Real m, Real weight, Real* sums) {
    Real moments[MOMENTS];
    momentsOf(f, m, weight, moments);
    UNROLLED_FOR(k, MOMENTS)
        sums[k] += moments[k];
}

/// Returns r^2, with `noise` added to both variances. The derivative of -(total weight) r^2 by one m is that pair's
/// weight times slope[0] f + slope[1] m + slope[2].
INLINE Real squaredCorrelation(const Real* moments, float noise, Real* slope) {
    const Real share = 1.0f / fmax(moments[MOMENT_1], 1e-6f);
    const Real meanF = moments[MOMENT_F] * share, meanM = moments[MOMENT_M] * share;
    const Real varianceF = fmax(moments[MOMENT_FF] * share - meanF * meanF, 0.0f) + noise;
    const Real varianceM = fmax(moments[MOMENT_MM] * share - meanM * meanM, 0.0f) + noise;
    const Real covariance = moments[MOMENT_FM] * share - meanF * meanM;
    const Real inverse = 1.0f / (varianceF * varianceM), ratio = covariance * inverse, squared = covariance * ratio;
    slope[0] = -2.0f * ratio;
    slope[1] = 2.0f * squared * varianceF * inverse;
    slope[2] = -slope[0] * meanF - slope[1] * meanM;
    return squared;
}
#endif
