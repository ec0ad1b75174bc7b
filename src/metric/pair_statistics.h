// Metrics that depend on the whole set of pairs (f, m). The host turns their statistics into a table of slopes.
#pragma once

/// Mattes's joint histogram: a box window for f, and a cubic B-spline for m. A pair adds up to HISTOGRAM_UNIT.
enum { BINS = 32, HISTOGRAM_UNIT = 4096 };

#ifdef DIM
/// Values in [0, 1] span the bins, less the reach of the spline.
#define BINS_PER_UNIT (BINS - 3.001f)

/// The first of the four bins that a pair adds to, and how far m is past the second.
INLINE Index firstBin(Real f, Real m, Real* fraction) {
    const Real place = clamp(m, 0.0f, 1.0f) * BINS_PER_UNIT;
    const Index column = toIndex(place);
    *fraction = place - toReal(column);
    return toIndex(clamp(f, 0.0f, 1.0f) * (BINS - 0.001f)) * (int)BINS + column;
}

/// The derivative of the metric by m. The table holds a, b and c of a f + b m + c, or a weight for each bin.
INLINE Real pairSlope(GLOBAL const float* table, int binned, Real f, Real m) {
    if (!binned)
        return table[0] * f + table[1] * m + table[2];
    Real t;
    const Index bin = firstBin(f, m, &t);
    // A cubic spline's derivative is the quadratic spline of its coefficients' differences.
    const Real a = gather(table, bin), b = gather(table + 1, bin), c = gather(table + 2, bin),
               d = gather(table + 3, bin);
    const Real low = 0.5f * (1.0f - t) * (1.0f - t), high = 0.5f * t * t;
    return (low * (b - a) + (1.0f - low - high) * (c - b) + high * (d - c)) * BINS_PER_UNIT;
}
#endif
