// Takes a point through a chain of steps, and its derivatives with it.
#pragma once

#include "transform/operations.h"

#include "transform/chain_abi.h"

#ifndef HOST_VECTORS
typedef GLOBAL const float* Vectors;
#define vectorsAt(all, place) ((all) + (Offset)(place)*VECTOR_BLOCK)
#define valueAt(vectors, index) ((vectors)[index])
#endif

#include "transform/displacements.h"

/// The kernel parameters that KernelChain passes, and the Route that they make.
#define CHAIN const Chain chain, IN(Step) steps, IN(float) vectors, int firstOperation, int otherOperations
#define ROUTE                                                                                                          \
    { &chain, steps, vectors, VARIANT(firstOperation), VARIANT(otherOperations) }

typedef struct {
    const Chain* chain;
    GLOBAL const Step* steps;
    Vectors vectors;
    int firstOperation;
    int otherOperations; ///< A bit for each operation among the other steps.
} Route;

/// What follow() computes besides the point.
enum {
    WITH_JACOBIAN = 1,
    EXTENDED = 2 ///< Displacements go on beyond their edge, which makes the mapping continuous.
};

typedef struct {
    Real point[DIM];
    Real jacobian[DIM][DIM]; ///< jacobian[k] is the derivative of the point along axis k of the start.
} Trace;

/// Adds the linear part of `map` times `vector` to `sum`.
INLINE void addTurned(const LinearMap* map, const Real* vector, Real* sum) {
    FOR_EACH_AXIS(row)
        FOR_EACH_AXIS(column)
            sum[row] += map->m[row][column] * vector[column];
}

INLINE void moveLinearly(const LinearMap* map, bool projective, bool slopes, Trace* trace) {
    const Trace old = *trace;
    Real scale = splat(1.0f);
    if (projective)
        scale = applyProjective(map, old.point, trace->point);
    else
        applyAffine(map, old.point, trace->point);
    FOR_EACH_AXIS(k)
        if (slopes) {
            Real denominator = splat(0.0f);
            FOR_EACH_AXIS(axis)
                denominator += map->m[3][axis] * old.jacobian[k][axis];
            FOR_EACH_AXIS(axis)
                trace->jacobian[k][axis] = projective ? -denominator * trace->point[axis] : splat(0.0f);
            addTurned(map, old.jacobian[k], trace->jacobian[k]);
            FOR_EACH_AXIS(axis)
                trace->jacobian[k][axis] *= scale;
        }
}

/// Takes a step whose displacement is known.
INLINE void displace(const Step* step, const Displacement* by, int flags, Trace* trace) {
    const Mask moves = by->inside | splatIndex(flags & EXTENDED ? -1 : 0);
    Real value[DIM], change[DIM][DIM];
    FOR_EACH_AXIS(component) {
        value[component] = moves ? by->value[component] : 0.0f;
        FOR_EACH_AXIS(k)
            if (flags & WITH_JACOBIAN) {
                Real sum = splat(0.0f);
                FOR_EACH_AXIS(axis)
                    sum += by->slope[component][axis] * trace->jacobian[k][axis];
                change[k][component] = moves ? sum : 0.0f;
            }
    }
    moveLinearly(&step->map, false, flags & WITH_JACOBIAN, trace);
    addTurned(&step->push, value, trace->point);
    FOR_EACH_AXIS(k)
        if (flags & WITH_JACOBIAN)
            addTurned(&step->push, change[k], trace->jacobian[k]);
}

/// `possible` has a bit for each operation that the step may have, so that OpenCL compiles no other.
INLINE void takeStep(const Step* step, int operation, int possible, Vectors all, int flags, Trace* trace) {
#define IS(candidate) ((possible >> (candidate)&1) && operation == (candidate))
    const bool slopes = flags & WITH_JACOBIAN;
    if (IS(STEP_PROJECT)) {
        moveLinearly(&step->map, true, slopes, trace);
        return;
    }
    const Vectors vectors = vectorsAt(all, step->place);
    Displacement by;
    clearDisplacement(&by);
    Real inBox[DIM];
    FOR_EACH_AXIS(axis)
        inBox[axis] = trace->point[axis] - step->corner[axis];
    if (IS(STEP_NEAREST_FIELD))
        nearestField(vectors, step->grid, inBox, slopes, &by);
    else if (IS(STEP_LINEAR_FIELD))
        linearField(vectors, step->grid, inBox, slopes, &by);
    else if (IS(STEP_BSPLINE_1))
        splineField(vectors, step->grid, 1, trace->point, slopes, &by);
    else if (IS(STEP_BSPLINE_2))
        splineField(vectors, step->grid, 2, trace->point, slopes, &by);
    else if (IS(STEP_BSPLINE_3))
        splineField(vectors, step->grid, 3, trace->point, slopes, &by);
    else if (IS(STEP_THIN_PLATE))
        thinPlateField(vectors, step->grid.size[0], step->shape, trace->point, slopes, &by);
    displace(step, &by, flags, trace);
#undef IS
}

OUTLINED void stepPoint(const Step* step, int operation, int possible, Vectors all, int flags, Trace* trace) {
    takeStep(step, operation, possible, all, flags & EXTENDED, trace);
}

OUTLINED void stepJacobian(const Step* step, int operation, int possible, Vectors all, int flags, Trace* trace) {
    takeStep(step, operation, possible, all, (flags & EXTENDED) | WITH_JACOBIAN, trace);
}

INLINE void dispatchStep(const Step* step, int operation, int possible, Vectors all, int flags, Trace* trace) {
    if (flags & WITH_JACOBIAN)
        stepJacobian(step, operation, possible, all, flags, trace);
    else
        stepPoint(step, operation, possible, all, flags, trace);
}

INLINE void stepSum(int operation, bool slopes, Trace* start, Trace* total, Trace* trace) {
    if (operation == STEP_BEGIN_SUM) {
        *start = *total = *trace;
    } else if (operation == STEP_END_SUM) {
        *trace = *total;
    } else {
        FOR_EACH_AXIS(axis) {
            total->point[axis] += trace->point[axis] - start->point[axis];
            FOR_EACH_AXIS(k)
                if (slopes)
                    total->jacobian[k][axis] += trace->jacobian[k][axis] - start->jacobian[k][axis];
        }
        *trace = *start;
    }
}

INLINE void takeFirstStep(const Route* route, int flags, Trace* trace) {
    if (route->firstOperation != STEP_NONE)
        dispatchStep(&route->chain->first, route->firstOperation, -1, route->vectors, flags, trace);
}

INLINE void takeOtherSteps(const Route* route, int flags, Trace* trace) {
    Trace starts[MOST_NESTED_SUMS], totals[MOST_NESTED_SUMS];
    for (int k = 0; route->otherOperations != 0 && k < route->chain->others; ++k) {
        const Step step = route->steps[k];
        if ((route->otherOperations >> STEP_BEGIN_SUM) != 0 && step.operation >= STEP_BEGIN_SUM) {
            stepSum(step.operation, flags & WITH_JACOBIAN, &starts[step.place], &totals[step.place], trace);
            moveLinearly(&step.map, false, flags & WITH_JACOBIAN, trace);
        } else {
            dispatchStep(&step, step.operation, route->otherOperations, route->vectors, flags, trace);
        }
    }
}

/// Maps a point. `flags & WITH_JACOBIAN` must be a constant.
INLINE void follow(const Route* route, const Real* point, int flags, Trace* trace) {
    const Chain* chain = route->chain;
    applyAffine(&chain->head, point, trace->point);
    FOR_EACH_AXIS(k)
        FOR_EACH_AXIS(axis)
            if (flags & WITH_JACOBIAN)
                trace->jacobian[k][axis] = splat(chain->head.m[axis][k]);
    takeFirstStep(route, flags, trace);
    takeOtherSteps(route, flags, trace);
}

/// Of the matrix whose columns are a, b and, in 3D, c.
INLINE Real determinantOf(const Real* a, const Real* b, const Real* c) {
#if DIM == 3
    return (a[1] * b[2] - a[2] * b[1]) * c[0] + (a[2] * b[0] - a[0] * b[2]) * c[1] + (a[0] * b[1] - a[1] * b[0]) * c[2];
#else
    (void)c;
    return a[0] * b[1] - a[1] * b[0];
#endif
}
