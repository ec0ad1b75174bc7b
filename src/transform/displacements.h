// The displacement of each kind of non-linear step at a point in its index space, with derivatives on request.
#pragma once

#include "interpolate/nearest.h"
#include "interpolate/spline_weights.h"

typedef struct {
    Real value[DIM];
    Real slope[DIM][DIM]; ///< Of each component, along each index axis.
    Mask inside;          ///< Outside, the value is that at the nearest edge, but the transform moves nothing.
} Displacement;

INLINE void clearDisplacement(Displacement* out) {
    out->inside = splatIndex(-1);
    FOR_EACH_AXIS(component) {
        out->value[component] = splat(0.0f);
        FOR_EACH_AXIS(axis)
            out->slope[component][axis] = splat(0.0f);
    }
}

/// The slopes are central differences, and one-sided ones at the edge.
INLINE void nearestField(Vectors vectors, const Grid grid, const Real* point, bool slopes, Displacement* out) {
    const Index voxel = nearestVoxel(grid, point);
    out->inside = isInside(grid, point);
    gatherRun(vectors, voxel * DIM, DIM, out->value);
    int stride = 1;
    FOR_EACH_AXIS(axis)
        if (slopes) {
            const Index index = nearestIndex(point[axis], grid.size[axis]);
            const Index back = min(index, 1), forth = min(grid.size[axis] - 1 - index, 1);
            Real before[DIM], after[DIM];
            gatherRun(vectors, (voxel - back * stride) * DIM, DIM, before);
            gatherRun(vectors, (voxel + forth * stride) * DIM, DIM, after);
            FOR_EACH_AXIS(component)
                out->slope[component][axis] =
                    (after[component] - before[component]) * (1.5f - 0.5f * toReal(back + forth));
            stride *= grid.size[axis];
        }
}

INLINE void linearField(Vectors vectors, const Grid grid, const Real* point, bool slopes, Displacement* out) {
    const Cell cell = locate(grid, point);
    out->inside = isInside(grid, point);
    Real corners[DIM][CORNERS];
    UNROLLED_FOR(corner, CORNERS) {
        const int shift = (corner & 1) * cell.step[0] + (corner >> 1 & 1) * cell.step[1] + (corner >> 2) * cell.step[2];
        Real vector[DIM];
        gatherRun(vectors, (cell.first + shift) * DIM, DIM, vector);
        FOR_EACH_AXIS(component)
            corners[component][corner] = vector[component];
    }
    FOR_EACH_AXIS(component) {
        if (!slopes) {
            out->value[component] = blend(&cell, corners[component]);
            continue;
        }
        out->value[component] = blendWithGradient(&cell, corners[component], out->slope[component]);
        FOR_EACH_AXIS(axis) {
            const Mask flat = (point[axis] < 0.0f) | (point[axis] > (float)(grid.size[axis] - 1));
            out->slope[component][axis] = flat ? 0.0f : out->slope[component][axis];
        }
    }
}

/// The nodes of a B-spline that reach a coordinate, along one axis.
typedef struct {
    Index first;
    Real weights[4];
    Real slopes[4];
    Mask inside; ///< Whether all of them exist. ITK includes the upper end.
} Support;

INLINE void findSupport(int order, int nodes, Real x, bool slopes, Support* support) {
    const float margin = 0.5f * (float)(order - 1), last = (float)(nodes - 1) - margin;
    // A grid often ends exactly there, so rounding must not decide.
    const Scalar slack = sizeof(Scalar) == 4 ? 4e-7f * last : 1e-12f;
    support->inside = (x >= margin - slack) & (x <= last + slack);
    const Real shifted = fmin(fmax(x, margin), last) - margin;
    support->first = min(toIndex(shifted), nodes - 1 - order);
    splineWeights(order, shifted - toReal(support->first), support->weights);
    if (slopes) {
        splineSlopes(order, shifted - toReal(support->first), support->slopes);
        UNROLLED_FOR(k, order + 1)
            support->slopes[k] = support->inside ? support->slopes[k] : 0.0f;
    }
}

/// `order` must be a constant.
INLINE void splineField(Vectors vectors, const Grid grid, int order, const Real* point, bool slopes,
                        Displacement* out) {
    Support support[DIM];
    Index first = splatIndex(0);
    FOR_EACH_AXIS(k) {
        const int axis = DIM - 1 - k;
        findSupport(order, grid.size[axis], point[axis], slopes, &support[axis]);
        out->inside &= support[axis].inside;
        first = first * grid.size[axis] + support[axis].first;
    }
    ROLLED_FOR(z, DIM == 3 ? order + 1 : 1)
        ROLLED_FOR(y, order + 1) {
            const Real alongZ = DIM == 3 ? support[DIM - 1].weights[z] : splat(1.0f);
            const Real weight = support[1].weights[y] * alongZ;
            Real row[4 * DIM];
            gatherRun(vectors, (first + (z * grid.size[1] + y) * grid.size[0]) * DIM, (order + 1) * DIM, row);
            FOR_EACH_AXIS(component) {
                Real line = splat(0.0f), lineSlope = splat(0.0f);
                UNROLLED_FOR(x, order + 1) {
                    line += support[0].weights[x] * row[x * DIM + component];
                    if (slopes)
                        lineSlope += support[0].slopes[x] * row[x * DIM + component];
                }
                out->value[component] += weight * line;
                if (!slopes)
                    continue;
                out->slope[component][0] += weight * lineSlope;
                out->slope[component][1] += support[1].slopes[y] * alongZ * line;
                if (DIM == 3)
                    out->slope[component][DIM - 1] += support[1].weights[y] * support[DIM - 1].slopes[z] * line;
            }
        }
}

/// Adds the kernel at `away` from its landmark, times `weight`. In 2D the kernel is r^2 ln r.
INLINE void addKernel(const KernelShape shape, const Real* away, const Real* weight, bool slopes, Displacement* out) {
    Real square = splat(1e-30f);
    FOR_EACH_AXIS(axis)
        square += away[axis] * away[axis];
    const Real root = DIM == 3 ? sqrt(square) : log(square);
    const Real radial = DIM == 2 ? 0.5f * square * root : shape.cubic ? square * root : root;
    const Real rise = DIM == 2 ? root + 1.0f : shape.cubic ? 3.0f * root : 1.0f / root;
    FOR_EACH_AXIS(component) {
        out->value[component] += weight[component] * radial;
        FOR_EACH_AXIS(axis)
            if (slopes)
                out->slope[component][axis] += weight[component] * away[axis] * rise;
    }
    if (DIM == 2 || shape.coupling == 0)
        return;
    const Real factor = shape.coupling * radial / square;
    Real along = splat(0.0f);
    FOR_EACH_AXIS(axis)
        along += away[axis] * weight[axis];
    const Real turn = (shape.cubic ? along : -along) / square;
    FOR_EACH_AXIS(component) {
        out->value[component] -= factor * along * away[component];
        FOR_EACH_AXIS(axis)
            if (slopes)
                out->slope[component][axis] -= factor * (away[component] * (weight[axis] + turn * away[axis]) +
                                                         (axis == component ? along : splat(0.0f)));
    }
}

/// Each landmark is its position and then its weight.
INLINE void thinPlateField(Vectors vectors, int landmarks, const KernelShape shape, const Real* point, bool slopes,
                           Displacement* out) {
    for (int k = 0; k < 2 * DIM * landmarks; k += 2 * DIM) {
        Real away[DIM], weight[DIM];
        FOR_EACH_AXIS(axis) {
            away[axis] = point[axis] - valueAt(vectors, k + axis);
            weight[axis] = splat(valueAt(vectors, k + DIM + axis));
        }
        addKernel(shape, away, weight, slopes, out);
    }
}
