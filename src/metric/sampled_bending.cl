// The bending energy of the fitted transform T after the initial one T0, at sampled points.
//
// A component's second derivatives are H = K' C K + sum F_k H0_k. C are T's own along the nodes' axes, K is the
// derivative of the node index, F is the component's gradient in T, and H0_k belong to component k of T0.
#include "compute/totals.h"
#include "metric/correlation.h"
#include "metric/linear_models.h"
#include "metric/node_stencil.h"

/// Adds the derivatives of each component along the index axes, the first ones only if `sloped`.
INLINE Mask addCurvature(GLOBAL const float* parameters, const Placement* nodes, int order, bool sloped,
                         const Real* input, Real curvature[DIM][DERIVATIVES]) {
    Stencil stencil;
    findStencil(nodes, order, true, input, &stencil);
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
            FOR_EACH_AXIS(a)
                if (sloped)
                    curvature[component][SECONDS + a] += rowFactor(&stencil, y, z, a, -1) * line[countAlong(0, a, -1)];
        }
    }
    return stencil.inside;
}

/// M' S M for a symmetric S, or M S M' if `back`.
INLINE void turnSeconds(Real matrix[DIM][DIM], bool back, const Real* seconds, Real* turned) {
    FOR_EACH_AXIS(a) {
        Real row[DIM];
        FOR_EACH_AXIS(j) {
            row[j] = splat(0.0f);
            FOR_EACH_AXIS(i)
                row[j] += (back ? matrix[a][i] : matrix[i][a]) * seconds[SECOND(i, j)];
        }
        UNROLLED_FOR(b, a + 1) {
            turned[SECOND(a, b)] = splat(0.0f);
            FOR_EACH_AXIS(j)
                turned[SECOND(a, b)] += row[j] * (back ? matrix[b][j] : matrix[j][b]);
        }
    }
}

#define INITIAL(component, derivative) load(PLANE_OF(initial, (component)*DERIVATIVES + (derivative)), at)
/// A mixed derivative stands for two entries.
#define ENTRIES(a, b) ((a) == (b) ? 1.0f : 2.0f)

/// `order` is 0 for a linear model. If T0 is `curved`, `initial` has its derivatives; otherwise `toNodes` is K.
/// `bends` receives the gradient by C and, if T0 is curved, by T's slopes along the nodes' axes.
KERNEL void bendSamples(GRID, OUT(float) partials, IN(float) samples, IN(float) parameters, Motion motion,
                        LinearMap toNodes, IN(float) initial, IN(float) pairSums, int parts, OUT(float) bends,
                        int order, int curved) {
    const bool linear = VARIANT(order) == 0, composed = VARIANT(curved);
    const int planes = composed ? DERIVATIVES : SECONDS;
    const float share = 1.0f / (totalOf(pairSums, parts, PAIR_SUMS, MOMENT_1) + 1e-20f);
    Dual rows[3][4];
    linearRows(linear ? motion.model : MODEL_TRANSLATION, parameters, splatIndex(-1), rows);
    Real sums[PULL_SUMS];
    UNROLLED_FOR(k, PULL_SUMS)
        sums[k] = splat(0.0f);
    FOR_EACH_TERM(at) {
        Real input[DIM], curvature[DIM][DERIVATIVES], turn[DIM][DIM];
        FOR_EACH_AXIS(i) {
            input[i] = load(PLANE(PLANE_INPUT + i), at);
            UNROLLED_FOR(k, DERIVATIVES)
                curvature[i][k] = splat(0.0f);
            FOR_EACH_AXIS(a) {
                turn[i][a] = splat(composed ? 0.0f : toNodes.m[i][a]);
                FOR_EACH_AXIS(k)
                    if (composed)
                        turn[i][a] += toNodes.m[i][k] * INITIAL(k, SECONDS + a);
            }
        }
        Mask inside = splatIndex(0);
        UNROLLED_FOR(lower, 3)
            if (VARIANT(order) == lower + 1)
                inside = addCurvature(parameters, &motion.nodes, lower + 1, composed, input, curvature);
        const Real counts = load(PLANE(PLANE_COUNTS), at), within = inside ? splat(1.0f) : splat(0.0f);
        sums[PULL_COUNT] += counts;

        ROLLED_FOR(component, DIM) {
            Real seconds[SECONDS], pulls[DERIVATIVES];
            turnSeconds(turn, false, curvature[component], seconds);
            UNROLLED_FOR(s, SECONDS)
                seconds[s] *= within;
            for (int k = 0; k < DIM && composed; ++k) {
                Real slope = rows[component][k].value;
                FOR_EACH_AXIS(i)
                    slope += within * curvature[component][SECONDS + i] * toNodes.m[i][k];
                UNROLLED_FOR(s, SECONDS)
                    seconds[s] += slope * INITIAL(k, s);
            }
            FOR_EACH_SECOND(a, b) {
                sums[PULL_COST] += counts * share * ENTRIES(a, b) * seconds[SECOND(a, b)] * seconds[SECOND(a, b)];
                seconds[SECOND(a, b)] *= 2.0f * counts * share;
            }

            turnSeconds(turn, true, seconds, pulls);
            FOR_EACH_SECOND(a, b)
                pulls[SECOND(a, b)] *= ENTRIES(a, b);
            FOR_EACH_AXIS(i)
                pulls[SECONDS + i] = splat(0.0f);
            FOR_EACH_AXIS(k)
                if (composed) {
                    Real bySlope = splat(0.0f);
                    FOR_EACH_SECOND(a, b)
                        bySlope += ENTRIES(a, b) * seconds[SECOND(a, b)] * INITIAL(k, SECOND(a, b));
                    sums[PULL_MOMENTS + 4 * component + k] += bySlope;
                    FOR_EACH_AXIS(i)
                        pulls[SECONDS + i] += bySlope * toNodes.m[i][k];
                }
            UNROLLED_FOR(k, DERIVATIVES)
                if (!linear && k < planes) {
                    sums[PULL_BOUND] += 2.0f * within * fabs(pulls[k]); // No weight curves by more than 2.
                    store(PLANE_OF(bends, component * planes + k), at, within * pulls[k]);
                }
        }
    }
    STORE_SUMS(partials, sums, PULL_SUMS);
}
