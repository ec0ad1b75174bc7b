// The steps of a Recurrence, for both lines schedules. `sections` is 1 or 2, and known at compile time.
#pragma once

#include "compute/lines_abi.h"

// A loop up to `sections` would be unrolled for any count before it is inlined, which keeps states out of registers.
#define FOR_EACH_SECTION(k) UNROLL for (int k = 0; k < 2; ++k) if (k < sections)

typedef struct {
    Real level[2], slope[2];
} State;

typedef struct {
    GLOBAL const uchar* src;
    GLOBAL float* dst;
    GLOBAL State* carries;
    Lines lines;
    int type, sections, extension;
} LinesJob;

/// The state after an endless run of x.
INLINE State settledOn(const Recurrence* filter, int sections, Real x) {
    State state;
    UNROLLED_FOR(k, 2) {
        state.level[k] = k < sections ? x / filter->stiffness[k] : splat(0.0f);
        state.slope[k] = splat(0.0f);
    }
    return state;
}

INLINE void advance(const Recurrence* filter, int sections, State* state, Real x) {
    FOR_EACH_SECTION(k) {
        state->slope[k] = (filter->inertia[k] * state->slope[k] + x) - filter->stiffness[k] * state->level[k];
        state->level[k] += state->slope[k];
    }
}

/// Returns `sum` plus `sign` times what the values so far give at the next place, and then takes in that place's x.
INLINE Real respond(const Recurrence* filter, int sections, State* state, Real x, float sign, Real sum) {
    FOR_EACH_SECTION(k) {
        sum += sign * filter->output[k][0] * state->level[k];
        sum += sign * filter->output[k][1] * state->slope[k];
    }
    advance(filter, sections, state, x);
    return sum;
}

/// The state after a segment, from the one before it and the one that the segment leaves when it starts from zero.
INLINE State leap(const Recurrence* filter, int sections, const State before, State own) {
    FOR_EACH_SECTION(k) {
        own.level[k] += filter->leap[k][0] * before.level[k] + filter->leap[k][1] * before.slope[k];
        own.slope[k] += filter->leap[k][2] * before.level[k] + filter->leap[k][3] * before.slope[k];
    }
    return own;
}

/// The place within a line that stands for `place`, which may lie before its start.
INLINE int foldPlace(int place, int length, int extension) {
    if (extension == EXTEND_EDGE)
        return max(place, 0);
    place = max(place, -place);
    if (extension == EXTEND_MIRROR)
        return place;
    const int period = max(2 * length - 2, 1);
    return min(place % period, period - place % period);
}

/// Sets `state` for entering a line at `start` <= 0. `value` is an expression for its value at `place`.
#define RUN_UP(state, filter, sections, length, extension, start, value)                                               \
    do {                                                                                                               \
        int place = 0;                                                                                                 \
        state = settledOn(filter, sections, (extension) == EXTEND_EDGE ? (value) : splat(0.0f));                       \
        if ((extension) != EXTEND_EDGE)                                                                                \
            UNROLLED_FOR(k_, MIRROR_RUN_UP) {                                                                          \
                place = foldPlace((start) + k_ - MIRROR_RUN_UP, length, extension);                                    \
                advance(filter, sections, &(state), value);                                                            \
            }                                                                                                          \
    } while (0)
