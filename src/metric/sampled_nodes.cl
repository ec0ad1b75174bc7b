// Spreads gradients at sampled points over the nodes of a B-spline.
#include "compute/entries.h"
#include "compute/totals.h"
#include "metric/node_stencil.h"

/// `pulls` are by the displacement, or if `curved` by its second derivatives, and if `sloped` by its first too.
INLINE void addToNodes(GLOBAL int* table, const Placement* nodes, int order, bool curved, bool sloped,
                       const Real* input, Real pulls[DIM][DERIVATIVES]) {
    Stencil stencil;
    findStencil(nodes, order, curved, input, &stencil);
    FOR_EACH_ROW(y, z) {
        Index amounts[4 * DIM];
        FOR_EACH_AXIS(component) {
            Real line[3] = {splat(0.0f), splat(0.0f), splat(0.0f)};
            if (curved) {
                FOR_EACH_SECOND(a, b)
                    line[countAlong(0, a, b)] += rowFactor(&stencil, y, z, a, b) * pulls[component][SECOND(a, b)];
                FOR_EACH_AXIS(a)
                    if (sloped)
                        line[countAlong(0, a, -1)] += rowFactor(&stencil, y, z, a, -1) * pulls[component][SECONDS + a];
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

/// Spreads so many `derivatives` of each component from `bends`; with none, the samples' own gradients.
KERNEL void spreadToNodes(GRID, int count, int run, IN(float) samples, IN(float) bends, Placement nodes,
                          IN(float) pullSums, int parts, GLOBAL int* tables, int order, int derivatives) {
    (void)grid;
    const int planes = VARIANT(derivatives);
    const float scale = 1.0f / nodeUnit(totalOf(pullSums, parts, PULL_SUMS, PULL_BOUND));
    FOR_EACH_ENTRY(at, count, run) {
        Real input[DIM], pulls[DIM][DERIVATIVES];
        FOR_EACH_AXIS(axis) {
            input[axis] = load(samples + (Offset)(PLANE_INPUT + axis) * count, at);
            GLOBAL const float* first =
                planes > 0 ? bends + (Offset)axis * planes * count : samples + (Offset)(PLANE_SLOPE + axis) * count;
            UNROLLED_FOR(k, DERIVATIVES)
                pulls[axis][k] = k < max(planes, 1) ? scale * load(first + (Offset)k * count, at) : splat(0.0f);
        }
        GLOBAL int* table = tableOf(tables, (int)voxelCount(nodes.grid) * DIM, at, run);
        UNROLLED_FOR(lower, 3)
            if (VARIANT(order) == lower + 1) {
                if (planes > 0)
                    addToNodes(table, &nodes, lower + 1, true, planes > SECONDS, input, pulls);
                else
                    addToNodes(table, &nodes, lower + 1, false, false, input, pulls);
            }
    }
}
