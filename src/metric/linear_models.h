// The matrix of a linear model, with its derivative by one parameter, by the arithmetic of dual numbers.
#pragma once

#include "metric/sampled_abi.h"

typedef struct {
    Real value, slope;
} Dual;

INLINE Dual constantDual(float value) {
    const Dual dual = {splat(value), splat(0.0f)};
    return dual;
}

INLINE Dual parameterOf(GLOBAL const float* parameters, int k, Index varied) {
    const Dual dual = {splat(parameters[k]), varied == k ? splat(1.0f) : splat(0.0f)};
    return dual;
}

INLINE Dual times(Dual a, Dual b) {
    const Dual dual = {a.value * b.value, a.value * b.slope + a.slope * b.value};
    return dual;
}

/// a + factor b.
INLINE Dual plus(Dual a, float factor, Dual b) {
    const Dual dual = {a.value + factor * b.value, a.slope + factor * b.slope};
    return dual;
}

/// Turns the rows of a matrix about an axis. The lanes have no sine, so this sums Taylor's series within half a turn.
INLINE void turnRows(Dual rows[3][4], int axis, Dual angle) {
    const Real x = angle.value - 6.28318531f * rint(angle.value * 0.159154943f);
    Real s = splat(1.0f), c = splat(1.0f);
    for (int k = 18; k > 0; k -= 2) {
        s = 1.0f - s * (x * x * (1.0f / (float)(k * (k + 1))));
        c = 1.0f - c * (x * x * (1.0f / (float)(k * (k - 1))));
    }
    const Dual sine = {s * x, c * angle.slope}, cosine = {c, -s * x * angle.slope};
    UNROLLED_FOR(column, 3) {
        const Dual a = rows[(axis + 1) % 3][column], b = rows[(axis + 2) % 3][column];
        rows[(axis + 1) % 3][column] = plus(times(cosine, a), -1.0f, times(sine, b));
        rows[(axis + 2) % 3][column] = plus(times(sine, a), 1.0f, times(cosine, b));
    }
}

/// Adds 2 w [v] + 2 [v]^2 to the identity, for the unit quaternion (w, v).
INLINE void addVersor(Dual rows[3][4], const Dual* v) {
    const Dual square = plus(plus(times(v[0], v[0]), 1.0f, times(v[1], v[1])), 1.0f, times(v[2], v[2]));
    const Real root = sqrt(fmax(1.0f - square.value, 1e-10f));
    const Dual w = {root, -0.5f * square.slope / root};
    UNROLLED_FOR(row, 3)
        UNROLLED_FOR(column, 3) {
            const Dual other = row == column ? square : times(w, v[(6 - row - column) % 3]);
            const float sign = column == (row + 2) % 3 ? 2.0f : -2.0f;
            rows[row][column] = plus(plus(rows[row][column], 2.0f, times(v[row], v[column])), sign, other);
        }
}

/// The rows of [A t]. Each lane differentiates by its own parameter, `varied`.
OUTLINED void linearRows(int model, GLOBAL const float* parameters, Index varied, Dual rows[3][4]) {
    UNROLLED_FOR(k, 12)
        rows[k / 4][k % 4] = constantDual(k / 4 == k % 4 ? 1.0f : 0.0f);
    int used = 0;
    if (model == MODEL_AFFINE) {
        used = DIM * DIM;
        UNROLLED_FOR(k, DIM * DIM)
            rows[k / DIM][k % DIM] = parameterOf(parameters, k, varied);
    } else if (model != MODEL_TRANSLATION && DIM == 2) {
        used = model == MODEL_SIMILARITY ? 2 : 1;
        turnRows(rows, 2, parameterOf(parameters, used - 1, varied));
    } else if (model != MODEL_TRANSLATION) {
        used = 3;
        const Dual v[3] = {parameterOf(parameters, 0, varied), parameterOf(parameters, 1, varied),
                           parameterOf(parameters, 2, varied)};
        if (model == MODEL_SIMILARITY) {
            addVersor(rows, v);
        } else {
            if (model == MODEL_EULER)
                turnRows(rows, 1, v[1]);
            turnRows(rows, 0, v[0]);
            if (model == MODEL_EULER_ZYX)
                turnRows(rows, 1, v[1]);
            turnRows(rows, 2, v[2]);
        }
    }
    FOR_EACH_AXIS(row) {
        rows[row][3] = parameterOf(parameters, used + row, varied);
        FOR_EACH_AXIS(column)
            if (model == MODEL_SIMILARITY)
                rows[row][column] = times(rows[row][column], parameterOf(parameters, DIM == 2 ? 0 : 6, varied));
    }
}
