// From gradients at sampled points to the gradient by a transform's parameters; and the bending energy of a B-spline.
#include "compute/entries.h"
#include "compute/totals.h"
#include "metric/correlation.h"
#include "metric/linear_models.h"
#include "transform/chain.h"

/// The distinct second derivatives are numbered xx, xy, yy, xz, yz, zz.
#define SECONDS (DIM * (DIM + 1) / 2)
#define SECOND(a, b) ((a) > (b) ? (a) * ((a) + 1) / 2 + (b) : (b) * ((b) + 1) / 2 + (a))

/// The nodes that reach a point. taps[axis][n] are the nth derivatives of their weights.
typedef struct {
    Index first;
    Mask inside;
    Real taps[DIM][3][MOST_TAPS];
} Stencil;

/// `order` must be a constant, and at least 2 if the stencil is `curved`.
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

/// How often a second derivative differentiates along an axis.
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
#define FOR_EACH_SECOND(a, b)                                                                                          \
    FOR_EACH_AXIS(a)                                                                                                   \
        UNROLLED_FOR(b, a + 1)

/// The second derivatives of each component along the index axes.
INLINE Mask findCurvature(GLOBAL const float* parameters, const Placement* nodes, int order, const Real* input,
                          Real curvature[DIM][SECONDS]) {
    Stencil stencil;
    findStencil(nodes, order, true, input, &stencil);
    FOR_EACH_AXIS(component)
        UNROLLED_FOR(k, SECONDS)
            curvature[component][k] = splat(0.0f);
    FOR_EACH_ROW(y, z) {
        Real row[4 * DIM];
        gatherRun(parameters, rowStart(nodes, &stencil, y, z), (order + 1) * DIM, row);
        FOR_EACH_AXIS(component) {
            Real line[3] = {splat(0.0f), splat(0.0f), splat(0.0f)};
            UNROLLED_FOR(n, 3)
                UNROLLED_FOR(x, order + 1)
                    line[n] += stencil.taps[0][n][x] * row[x * DIM + component];
            FOR_EACH_SECOND(a, b)
            curvature[component][SECOND(a, b)] += rowFactor(&stencil, y, z, a, b) * line[countAlong(0, a, b)];
        }
    }
    return stencil.inside;
}

/// With H along the index axes, the energy is tr(H G H G), for the `metric` G. `bends` receives its gradient by H.
KERNEL void bendSamples(GRID, OUT(float) partials, IN(float) samples, IN(float) parameters, Placement nodes,
                        LinearMap metric, IN(float) pairSums, int parts, OUT(float) bends) {
    const float share = 1.0f / (totalOf(pairSums, parts, PAIR_SUMS, MOMENT_1) + 1e-20f);
    Real sums[PULL_SUMS];
    UNROLLED_FOR(k, PULL_SUMS)
        sums[k] = splat(0.0f);
    FOR_EACH_TERM(at) {
        Real input[DIM], curvature[DIM][SECONDS];
        FOR_EACH_AXIS(axis)
            input[axis] = load(PLANE(PLANE_INPUT + axis), at);
        const Mask inside = nodes.order == 2 ? findCurvature(parameters, &nodes, 2, input, curvature)
                                             : findCurvature(parameters, &nodes, 3, input, curvature);
        const Real counts = load(PLANE(PLANE_COUNTS), at), weight = inside ? counts * share : 0.0f;
        sums[PULL_COUNT] += counts;
        ROLLED_FOR(component, DIM)
            FOR_EACH_SECOND(a, b) {
                Real bend = splat(0.0f);
                FOR_EACH_AXIS(i)
                    FOR_EACH_AXIS(j)
                        bend += metric.m[a][i] * metric.m[j][b] * curvature[component][SECOND(i, j)];
                bend *= weight * (a == b ? 1.0f : 2.0f);
                sums[PULL_COST] += bend * curvature[component][SECOND(a, b)];
                sums[PULL_BOUND] += 4.0f * fabs(bend); // No weight curves by more than 2.
                store(bends + ((Offset)(component * SECONDS + SECOND(a, b)) * grid.batch + BATCH) * grid.size[0], at,
                      2.0f * bend);
            }
    }
    STORE_SUMS(partials, sums, PULL_SUMS);
}

/// What one step of the nodes' integer sums is worth, so that none overflows.
INLINE float nodeUnit(float bound) {
    return bound * 0x1p-30f + 1e-35f;
}

/// `pulls` are by the displacement, or if `curved` by its second derivatives.
INLINE void addToNodes(GLOBAL int* table, const Placement* nodes, int order, bool curved, const Real* input,
                       Real pulls[DIM][SECONDS]) {
    Stencil stencil;
    findStencil(nodes, order, curved, input, &stencil);
    FOR_EACH_ROW(y, z) {
        Index amounts[4 * DIM];
        FOR_EACH_AXIS(component) {
            Real line[3] = {splat(0.0f), splat(0.0f), splat(0.0f)};
            if (curved) {
                FOR_EACH_SECOND(a, b)
                line[countAlong(0, a, b)] += rowFactor(&stencil, y, z, a, b) * pulls[component][SECOND(a, b)];
            } else {
                line[0] = stencil.inside ? rowFactor(&stencil, y, z, -1, -1) * pulls[component][0] : 0.0f;
            }
            UNROLLED_FOR(x, order + 1) {
                Real amount = splat(0.0f);
                UNROLLED_FOR(n, 1 + 2 * (int)curved)
                    amount += stencil.taps[0][n][x] * line[n];
                amounts[x * DIM + component] = toIndex(rint(amount));
            }
        }
        addRun(table, rowStart(nodes, &stencil, y, z), (order + 1) * DIM, amounts);
    }
}

/// Spreads `bends` if there are any, and otherwise the samples' own gradients.
KERNEL void spreadToNodes(GRID, int count, int run, IN(float) samples, IN(float) bends, Placement nodes,
                          IN(float) pullSums, int parts, GLOBAL int* tables) {
    (void)grid;
    const float scale = 1.0f / nodeUnit(totalOf(pullSums, parts, PULL_SUMS, PULL_BOUND));
    FOR_EACH_ENTRY(at, count, run) {
        Real input[DIM], pulls[DIM][SECONDS];
        FOR_EACH_AXIS(axis) {
            input[axis] = load(samples + (Offset)(PLANE_INPUT + axis) * count, at);
            UNROLLED_FOR(k, SECONDS)
                pulls[axis][k] = scale * load(bends ? bends + (Offset)(axis * SECONDS + k) * count
                                                    : samples + (Offset)(PLANE_SLOPE + axis) * count,
                                              at);
        }
        GLOBAL int* table = tableOf(tables, (int)voxelCount(nodes.grid) * DIM, at, run);
        UNROLLED_FOR(lower, 3)
            if (nodes.order == lower + 1) {
                if (bends && lower > 0)
                    addToNodes(table, &nodes, lower + 1, true, input, pulls);
                else
                    addToNodes(table, &nodes, lower + 1, false, input, pulls);
            }
    }
}

/// The grid lists the parameters. Term `term` gets its gradient, the parts of that gradient's squared length, and in
/// `outcome` its cost and its count of points. The nodes' sums are cleared for the next time.
KERNEL void collectGradient(GRID, OUT(float) squares, int parameterParts, int term, int model, IN(float) parameters,
                            GLOBAL int* tables, int copies, IN(float) pullSums, int parts, OUT(float) gradients,
                            OUT(float) journal, int outcome) {
    float pulls[PULL_SUMS];
    totalsOf(pullSums, parts, PULL_SUMS, pulls);
    Real square[1] = {splat(0.0f)};
    FOR_EACH_TERM(at) {
        Real gradient = splat(0.0f);
        if (model == MODEL_BSPLINE) {
            Index sum = splatIndex(0);
            for (int copy = 0; copy < copies; ++copy) {
                sum += load(tables + (Offset)copy * grid.size[0], at);
                store(tables + (Offset)copy * grid.size[0], at, splatIndex(0));
            }
            gradient = toReal(sum) * nodeUnit(pulls[PULL_BOUND]);
        } else {
            Dual rows[3][4];
            linearRows(model, parameters, at.x, rows);
            UNROLLED_FOR(k, 4 * DIM)
                gradient += rows[k / 4][k % 4].slope * pulls[PULL_MOMENTS + k];
        }
        store(gradients + (Offset)term * grid.size[0], at, gradient);
        square[0] += at.active ? gradient * gradient : 0.0f;
        if (at.offset == 0) {
            journal[outcome] = pulls[PULL_COST];
            journal[outcome + 1] = pulls[PULL_COUNT];
        }
    }
    STORE_SUMS(squares + term * parameterParts, square, 1);
}
