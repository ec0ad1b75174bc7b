// A spline through landmarks at sampled points. transform/kernel_spline.hpp describes its terms.
#include "metric/sampled_abi.h"
#include "transform/chain.h"

/// Adds a term, with `vector` as its coefficient. Terms are symmetric, so this also gives the gradient by that.
INLINE void addSplineTerm(GLOBAL const float* landmarks, int count, const KernelShape shape, int term,
                          const Real* point, const Real* vector, Displacement* sum) {
    if (term < count) {
        Real away[DIM];
        FOR_EACH_AXIS(axis)
            away[axis] = point[axis] - landmarks[term * DIM + axis];
        addKernel(shape, away, vector, false, sum);
        return;
    }
    Real factor = splat(1.0f);
    FOR_EACH_AXIS(axis)
        factor = term == count + axis ? point[axis] : factor;
    FOR_EACH_AXIS(axis)
        sum->value[axis] += factor * vector[axis];
}

/// Leaves each point's displacement in place of its slope.
KERNEL void displaceSamples(GRID, GLOBAL float* samples, Placement row, KernelShape shape, IN(float) landmarks,
                            IN(float) coefficients) {
    FOR_EACH_VOXEL(at) {
        Real input[DIM], point[DIM], coefficient[DIM];
        FOR_EACH_AXIS(axis)
            input[axis] = load(samples + (Offset)(PLANE_INPUT + axis) * grid.size[0], at);
        applyAffine(&row.toIndex, input, point);
        Displacement sum;
        clearDisplacement(&sum);
        for (int term = 0; term <= row.grid.size[0] + DIM; ++term) {
            FOR_EACH_AXIS(axis)
                coefficient[axis] = splat(coefficients[term * DIM + axis]);
            addSplineTerm(landmarks, row.grid.size[0], shape, term, point, coefficient, &sum);
        }
        FOR_EACH_AXIS(axis)
            store(samples + (Offset)(PLANE_SLOPE + axis) * grid.size[0], at, sum.value[axis]);
    }
}

/// The gradient by the coefficients. The batch lists the terms.
KERNEL void pullTerms(GRID, OUT(float) partials, IN(float) samples, Placement row, KernelShape shape,
                      IN(float) landmarks) {
    Displacement sum;
    clearDisplacement(&sum);
    FOR_EACH_TERM(at) {
        Real input[DIM], point[DIM], pull[DIM];
        FOR_EACH_AXIS(axis) {
            input[axis] = load(samples + (Offset)(PLANE_INPUT + axis) * grid.size[0], at);
            pull[axis] = load(samples + (Offset)(PLANE_SLOPE + axis) * grid.size[0], at);
        }
        applyAffine(&row.toIndex, input, point);
        addSplineTerm(landmarks, row.grid.size[0], shape, BATCH, point, pull, &sum);
    }
    STORE_SUMS(partials, sum.value, DIM);
}

/// A row of `count` vectors, each left in `parts` by STORE_SUMS, times a matrix, into plane `plane` of `products`.
KERNEL void timesMatrix(GRID, IN(float) vectors, int count, int parts, IN(float) matrix, OUT(float) products,
                        int plane) {
    FOR_EACH_VOXEL(at) {
        Real sum = splat(0.0f);
        for (int part = 0; part < count * parts; ++part)
            FOR_EACH_AXIS(axis)
                sum +=
                    vectors[part * DIM + axis] * load(matrix + (Offset)(part / parts * DIM + axis) * grid.size[0], at);
        store(products + (Offset)plane * grid.size[0], at, sum);
    }
}
