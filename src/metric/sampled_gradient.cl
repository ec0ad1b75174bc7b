// From the sums over sampled points to the gradient by a transform's parameters.
#include "compute/totals.h"
#include "metric/linear_models.h"

/// The grid lists the parameters. Term `term` gets its gradient and, in the journal, the parts of that gradient's
/// squared length, its cost and its count of points. The nodes' sums are cleared for the next time.
KERNEL void collectGradient(GRID, GLOBAL float* journal, int squares, int outcome, int term, int model,
                            IN(float) parameters, GLOBAL int* tables, int copies, IN(float) pullSums, int parts,
                            GLOBAL float* gradients) {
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
        } else if (model == MODEL_KERNEL) {
            gradient = load(gradients + (Offset)term * grid.size[0], at);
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
    STORE_SUMS(journal + squares, square, 1);
}
