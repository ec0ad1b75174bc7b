// A step of gradient descent whose state stays on the device.
#include "compute/totals.h"
#include "optimizer/stochastic_descent.h"

/// Time runs forward while gradients disagree, and back while they agree.
INLINE Real timeOf(const Gain* gain, GLOBAL const float* journal, const Journal* at) {
    if (at->previousRow < 0)
        return splat(gain->startTime);
    GLOBAL const float* row = journal + at->previousRow;
    if (!gain->adaptive)
        return splat(row[JOURNAL_TIME] + 0.5f * (gain->low + gain->high));
    const Real agreement =
        splat(totalOf(row + JOURNAL_HEAD + at->terms * JOURNAL_TERM, at->parts, GRADIENT_SUMS, GRADIENT_AGREEMENT));
    const Real growth = exp(clamp(agreement / gain->width, -60.0f, 60.0f));
    return fmax(row[JOURNAL_TIME] + gain->low + (gain->high - gain->low) / (1.0f - gain->high / gain->low * growth),
                0.0f);
}

/// The grid lists the parameters. `rates` are 1 / sqrt(scale), and `last` holds the gradient times them.
KERNEL void descend(GRID, GLOBAL float* journal, Journal place, Gain schedule, IN(float) gradients, IN(float) weights,
                    IN(float) rates, GLOBAL float* last, GLOBAL float* parameters) {
    const Real time = timeOf(&schedule, journal, &place);
    const Real gain = schedule.scale * exp(-schedule.decay * log(schedule.delay + time + 1.0f));
    GLOBAL float* row = journal + place.row;
    GLOBAL const float* squares = row + JOURNAL_HEAD + place.terms * JOURNAL_TERM + place.parts * GRADIENT_SUMS;
    Real sums[GRADIENT_SUMS] = {splat(0.0f), splat(0.0f)};
    FOR_EACH_TERM(at) {
        Real gradient = splat(0.0f);
        for (int term = 0; term < place.terms; ++term) {
            Real weight = splat(weights[term]);
            if (place.relative) {
                const float own = totalOf(squares + term * place.parts, place.parts, 1, 0);
                weight *= own > 1e-20f ? sqrt(splat(totalOf(squares, place.parts, 1, 0) / own)) : splat(1.0f);
            }
            gradient += weight * load(gradients + (Offset)term * grid.size[0], at);
            storeOnce(row + JOURNAL_HEAD + term * JOURNAL_TERM + JOURNAL_WEIGHT, at, weight);
        }
        const Real rate = load(rates, at);
        gradient = at.active ? gradient * rate : 0.0f;
        sums[GRADIENT_SQUARE] += gradient * gradient;
        sums[GRADIENT_AGREEMENT] += place.previousRow < 0 ? splat(0.0f) : gradient * load(last, at);
        store(last, at, gradient);
        store(parameters, at, load(parameters, at) - gain * rate * gradient);
        storeOnce(row + JOURNAL_TIME, at, time);
        storeOnce(row + JOURNAL_GAIN, at, gain);
    }
    STORE_SUMS(row + JOURNAL_HEAD + place.terms * JOURNAL_TERM, sums, GRADIENT_SUMS);
}
