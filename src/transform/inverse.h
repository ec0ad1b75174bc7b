// Finds the point that a chain takes to a target, by Newton's method with a step length for each lane.
#pragma once

#include "transform/chain.h"

INLINE Real squaredMiss(const Trace* trace, const Real* target, Real* miss) {
    Real square = splat(0.0f);
    FOR_EACH_AXIS(axis) {
        miss[axis] = target[axis] - trace->point[axis];
        square += miss[axis] * miss[axis];
    }
    return square;
}

/// Cramer's rule. Where the mapping folds or collapses, the miss itself is the better guide.
INLINE void newtonStep(const Trace* trace, const Real* miss, Real* step) {
    const Real *a = trace->jacobian[0], *b = trace->jacobian[1], *c = trace->jacobian[DIM - 1];
    const Real volume = determinantOf(a, b, c);
    FOR_EACH_AXIS(axis) {
        const Real part = determinantOf(axis == 0 ? miss : a, axis == 1 ? miss : b, axis == 2 ? miss : c);
        step[axis] = fabs(volume) > 1e-12f ? part / volume : miss[axis];
    }
}

/// Improves `point` until the square of its miss is below `enough`, and leaves the best one that it met.
INLINE void descend(const Route* route, int flags, const Real* target, Scalar enough, Real* point) {
    Real base[DIM], step[DIM], trial[DIM];
    Real length = splat(1.0f), atBase = splat(1e30f), least = atBase;
    FOR_EACH_AXIS(axis) {
        base[axis] = trial[axis] = point[axis];
        step[axis] = splat(0.0f);
    }
    for (int iteration = 0; iteration < 200 && anyLane(least > enough); ++iteration) {
        Trace trace;
        Real miss[DIM], next[DIM];
        follow(route, trial, flags | WITH_JACOBIAN, &trace);
        const Real square = squaredMiss(&trace, target, miss);
        newtonStep(&trace, miss, next);
        // A point that no short step improves is caught at a kink or a small fold. It leaps, even uphill.
        const Mask taken = square < atBase, caught = (taken == 0) & (length < 0x1p-8f),
                   best = (square < least) & (least > enough);
        length = taken ? fmin(2.0f * length, 1.0f) : 0.25f * length;
        atBase = caught ? 1e30f : (taken ? square : atBase);
        length = caught ? 0.5f : length;
        least = best ? square : least;
        FOR_EACH_AXIS(axis) {
            point[axis] = best ? trial[axis] : point[axis];
            base[axis] = taken ? trial[axis] : base[axis];
            step[axis] = taken ? next[axis] : step[axis];
            trial[axis] =
                base[axis] + (caught ? miss[axis] * (0.5f + 0.5f * (float)(iteration & 3)) : length * step[axis]);
        }
    }
}

/// Writes the point and its miss. A displacement ends with a jump, so a target may have one source within it and one
/// beyond. The extended mapping finds the first, from guesses[0]; only where that fails is the second sought.
INLINE void findSource(const Route* route, const Real* target, Real guesses[2][DIM], Scalar tolerance, Real* point,
                       Real* miss) {
    const Scalar enough = tolerance * tolerance;
    Real least = splat(INFINITY);
    FOR_EACH_AXIS(axis) {
        point[axis] = guesses[1][axis];
        miss[axis] = least;
    }
    for (int attempt = 0; attempt < 2 && anyLane(least > 100.0f * enough); ++attempt) {
        Real candidate[DIM], off[DIM];
        FOR_EACH_AXIS(axis)
            candidate[axis] = attempt == 0 ? guesses[0][axis] : guesses[1][axis];
        descend(route, attempt == 0 ? EXTENDED : 0, target, enough, candidate);
        Trace trace;
        follow(route, candidate, 0, &trace);
        const Real square = squaredMiss(&trace, target, off);
        const Mask better = (square < least) & (least > 100.0f * enough);
        least = better ? square : least;
        FOR_EACH_AXIS(axis) {
            point[axis] = better ? candidate[axis] : point[axis];
            miss[axis] = better ? off[axis] : miss[axis];
        }
    }
}
