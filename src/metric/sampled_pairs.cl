// A cost of pairs (f, m) at sampled points, and its gradient by the position of each.
#include "compute/entries.h"
#include "compute/totals.h"
#include "interpolate/any_order.h"
#include "metric/correlation.h"
#include "metric/linear_models.h"
#include "transform/chain.h"

INLINE void addSplineMotion(GLOBAL const float* parameters, const Placement* nodes, const Real* input, Real* point) {
    Real index[DIM];
    applyAffine(&nodes->toIndex, input, index);
    Displacement by;
    clearDisplacement(&by);
    UNROLLED_FOR(lower, 3)
        if (nodes->order == lower + 1)
            splineField(parameters, nodes->grid, lower + 1, index, false, &by);
    FOR_EACH_AXIS(axis)
        point[axis] += by.inside ? by.value[axis] : 0.0f;
}

/// Finds m, from the moving image or else as the distance from a target. `slopeToWorld` turns index gradients.
/// The moments are of values less `middle`, which keeps their differences accurate.
KERNEL void warpSamples(GRID, OUT(float) partials, GLOBAL float* samples, IN(float) parameters, Motion motion,
                        IN(float) moving, Placement image, LinearMap slopeToWorld, IN(uchar) mask, Placement maskPlace,
                        int withTargets, float fixedMiddle, float movingMiddle) {
    Dual rows[3][4];
    linearRows(motion.model >= MODEL_BSPLINE ? MODEL_TRANSLATION : motion.model, parameters, splatIndex(-1), rows);
    Real sums[PAIR_SUMS];
    UNROLLED_FOR(k, PAIR_SUMS)
        sums[k] = splat(0.0f);
    FOR_EACH_TERM(at) {
        Real input[DIM], point[DIM], slope[DIM], m = splat(0.0f);
        FOR_EACH_AXIS(axis) {
            input[axis] = load(PLANE(PLANE_INPUT + axis), at);
            point[axis] = load(PLANE(PLANE_BASE + axis), at);
        }
        if (motion.model == MODEL_BSPLINE)
            addSplineMotion(parameters, &motion.nodes, input, point);
        else if (motion.model == MODEL_KERNEL)
            FOR_EACH_AXIS(axis)
                point[axis] += load(PLANE(PLANE_SLOPE + axis), at);
        else
            FOR_EACH_AXIS(axis) {
                point[axis] += rows[axis][3].value - input[axis];
                FOR_EACH_AXIS(column)
                    point[axis] += rows[axis][column].value * input[column];
            }

        Real counts = isInMask(mask, &maskPlace, point) ? load(PLANE(PLANE_DRAWN), at) : 0.0f;
        if (moving) {
            Real index[DIM], gradient[DIM];
            applyAffine(&image.toIndex, point, index);
            counts = isInside(image.grid, index) ? counts : 0.0f;
            m = sampleAnyOrder(moving, image.grid, image.order, index, gradient);
            applyAffine(&slopeToWorld, gradient, slope);
        } else {
            FOR_EACH_AXIS(axis) {
                slope[axis] = withTargets ? point[axis] - load(PLANE(PLANE_TARGET + axis), at) : splat(0.0f);
                m += slope[axis] * slope[axis];
            }
            m = sqrt(m);
            FOR_EACH_AXIS(axis)
                slope[axis] /= fmax(m, 1e-12f);
        }
        const Real f = load(PLANE(PLANE_FIXED), at);
        addMoments(f - fixedMiddle, m - movingMiddle, counts, sums);
        sums[PAIR_SQUARED_DIFFERENCE] += counts * (m - f) * (m - f);
        store(PLANE(PLANE_COUNTS), at, counts);
        store(PLANE(PLANE_MOVING), at, m);
        FOR_EACH_AXIS(axis)
            store(PLANE(PLANE_SLOPE + axis), at, slope[axis]);
    }
    STORE_SUMS(partials, sums, PAIR_SUMS);
}

typedef struct {
    Index first;
    Real weights[MOST_TAPS], slopes[MOST_TAPS]; ///< The slopes are by the value.
} Spread;

/// The bins of a value. Beyond the range it is clamped or, if `soft`, approaches the margin exponentially.
INLINE void spreadOver(const Binning* axis, bool soft, Real value, Spread* spread) {
    Real limited = clamp(value, axis->low - axis->margin, axis->high + axis->margin), slope = splat(1.0f), t;
    const Real within = clamp(value, axis->low, axis->high);
    if (soft && anyLane(value != within)) {
        slope = exp(-fabs(value - within) / (axis->margin + 1e-30f));
        limited = within + (value > within ? splat(axis->margin) : splat(-axis->margin)) * (1.0f - slope);
    }
    const Index first = firstNode(axis->order, (limited - axis->origin) * axis->binsPerValue, &t);
    spread->first = clamp(first, 0, axis->bins - 1 - axis->order);
    weightsOfOrder(axis->order, 3, t, spread->weights, spread->slopes);
    UNROLLED_FOR(k, 4)
        spread->slopes[k] *= slope * axis->binsPerValue;
}

/// Tables have a row for each fixed bin, and are padded so that four moving bins can always be touched.
INLINE int tableSize(const Comparison* how) {
    return how->fixed.bins * how->moving.bins + 4;
}

KERNEL void binSamples(GRID, int count, int run, IN(float) samples, Comparison how, GLOBAL int* tables) {
    (void)grid;
    FOR_EACH_ENTRY(at, count, run) {
        Spread f, m;
        spreadOver(&how.fixed, false, load(samples + (Offset)PLANE_FIXED * count, at), &f);
        spreadOver(&how.moving, true, load(samples + (Offset)PLANE_MOVING * count, at), &m);
        const Real unit = load(samples + (Offset)PLANE_COUNTS * count, at) * (float)PAIR_UNIT;
        for (int row = 0; row <= how.fixed.order; ++row) {
            Index amounts[4];
            UNROLLED_FOR(k, 4)
                amounts[k] = toIndex(unit * f.weights[row] * m.weights[k] + 0.5f);
            addRun(tableOf(tables, tableSize(&how), at, run), (f.first + row) * how.moving.bins + m.first, 4, amounts);
        }
    }
}

/// The grid is the histogram. `logs` receives two tables: ln p, and ln of the moving marginal.
KERNEL void weighBins(GRID, OUT(float) partials, IN(int) tables, int copies, Comparison how, IN(float) pairSums,
                      int parts, OUT(float) logs) {
    const float share = 1.0f / ((float)PAIR_UNIT * totalOf(pairSums, parts, PAIR_SUMS, MOMENT_1) + 1e-6f);
    Real sums[BIN_SUMS] = {splat(0.0f), splat(0.0f)};
    FOR_EACH_TERM(at) {
        Real joint = splat(0.0f), ofMoving = splat(0.0f);
        float ofFixed = 0.0f;
        for (int copy = 0; copy < copies; ++copy) {
            GLOBAL const int* table = tables + (Offset)copy * tableSize(&how);
            joint += toReal(load(table, at));
            for (int row = 0; row < grid.size[1]; ++row)
                ofMoving += toReal(load(table + (row - at.y) * grid.size[0], at));
            for (int column = 0; column < grid.size[0]; ++column)
                ofFixed += (float)table[at.y * grid.size[0] + column];
        }
        // An empty bin may still be within reach of a slope. It counts as half a step of the rounding.
        const Real p = joint * share, logJoint = log(fmax(joint, 0.5f) * share);
        const Real logMoving = log(fmax(ofMoving, 0.5f) * share);
        sums[BIN_INFORMATION] += p * (logJoint - logMoving - log(fmax(splat(ofFixed), 0.5f) * share));
        sums[BIN_ENTROPY] -= p * logJoint;
        store(logs, at, logJoint);
        store(logs + tableSize(&how), at, logMoving);
    }
    STORE_SUMS(partials, sums, BIN_SUMS);
}

/// The cost, and the factors of its derivative by one m, times the count: on f, m and 1, or on the two logarithms.
INLINE Real costOfPairs(const Comparison* how, const Real* mean, Real information, Real entropy, Real* factors) {
    factors[0] = factors[1] = factors[2] = splat(0.0f);
    if (how->kind == COST_MI || how->kind == COST_NMI) {
        const Real share = how->kind == COST_MI ? splat(1.0f) : 1.0f / fmax(entropy, 1e-12f);
        const Real normalized = 1.0f + information * share;
        factors[0] = how->kind == COST_MI ? -share : -share * normalized;
        factors[1] = share;
        return how->kind == COST_MI ? -information : -normalized;
    }
    if (how->kind == COST_CORRELATION) {
        const Real f = mean[MOMENT_F] * (float)how->subtractMeans, m = mean[MOMENT_M] * (float)how->subtractMeans;
        const Real varianceF = mean[MOMENT_FF] - f * f, varianceM = mean[MOMENT_MM] - m * m;
        const Mask varies = (varianceF > 1e-6f * mean[MOMENT_FF]) & (varianceM > 1e-6f * mean[MOMENT_MM]);
        const Real scale = varies ? rsqrt(varianceF) * rsqrt(varianceM) : 0.0f;
        const Real correlation = (mean[MOMENT_FM] - f * m) * scale;
        factors[0] = -scale;
        factors[1] = varies ? correlation / varianceM : 0.0f;
        factors[2] = scale * f - factors[1] * m;
        return -correlation;
    }
    if (how->kind == COST_DISTANCE) {
        factors[2] = splat(1.0f);
        return mean[MOMENT_M];
    }
    factors[0] = splat(-2.0f * how->factor);
    factors[1] = -factors[0];
    return mean[PAIR_SQUARED_DIFFERENCE] * how->factor;
}

INLINE Real slopeOfBins(const Comparison* how, GLOBAL const float* logs, const Real* factors, Real fixed, Real moving) {
    Spread f, m;
    spreadOver(&how->fixed, false, fixed, &f);
    spreadOver(&how->moving, true, moving, &m);
    Real slope = splat(0.0f), values[4];
    for (int row = 0; row <= how->fixed.order; ++row) {
        gatherRun(logs, (f.first + row) * how->moving.bins + m.first, 4, values);
        UNROLLED_FOR(k, 4)
            slope += factors[0] * f.weights[row] * m.slopes[k] * values[k];
    }
    gatherRun(logs + tableSize(how), m.first, 4, values);
    UNROLLED_FOR(k, 4)
        slope += factors[1] * m.slopes[k] * values[k];
    return slope;
}

/// Turns each gradient of m into that of the cost.
KERNEL void pullSamples(GRID, OUT(float) partials, GLOBAL float* samples, Comparison how, IN(float) pairSums, int parts,
                        IN(float) logs, IN(float) binSums, int binParts, float fixedMiddle, float movingMiddle) {
    float ofPairs[PAIR_SUMS], ofBins[BIN_SUMS];
    totalsOf(pairSums, parts, PAIR_SUMS, ofPairs);
    totalsOf(binSums, binParts, BIN_SUMS, ofBins);
    const float count = ofPairs[MOMENT_1], share = count > 0.0f ? 1.0f / count : 0.0f;
    Real mean[PAIR_SUMS], factors[3], sums[PULL_SUMS];
    UNROLLED_FOR(k, PAIR_SUMS)
        mean[k] = splat(ofPairs[k] * share);
    const Real cost = costOfPairs(&how, mean, splat(ofBins[BIN_INFORMATION]), splat(ofBins[BIN_ENTROPY]), factors);
    UNROLLED_FOR(k, PULL_SUMS)
        sums[k] = splat(0.0f);
    FOR_EACH_TERM(at) {
        const Real f = load(PLANE(PLANE_FIXED), at), m = load(PLANE(PLANE_MOVING), at);
        const Real counts = load(PLANE(PLANE_COUNTS), at);
        const Real slope = logs ? slopeOfBins(&how, logs, factors, f, m)
                                : factors[0] * (f - fixedMiddle) + factors[1] * (m - movingMiddle) + factors[2];
        sums[PULL_COST] += at.x + BATCH == 0 ? cost : 0.0f;
        sums[PULL_COUNT] += counts;
        Real largest = splat(0.0f);
        FOR_EACH_AXIS(axis) {
            const Real pull =
                load(PLANE(PLANE_SLOPE + axis), at) * slope * counts * (count < how.leastCount ? 0.0f : share);
            store(PLANE(PLANE_SLOPE + axis), at, pull);
            largest = fmax(largest, fabs(pull));
            sums[PULL_MOMENTS + 4 * axis + 3] += pull;
            FOR_EACH_AXIS(column)
                sums[PULL_MOMENTS + 4 * axis + column] += pull * load(PLANE(PLANE_INPUT + column), at);
        }
        sums[PULL_BOUND] += largest;
    }
    STORE_SUMS(partials, sums, PULL_SUMS);
}
