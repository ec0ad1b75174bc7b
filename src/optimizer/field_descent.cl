// Adam on a displacement field. Its state is DIM planes of mean gradient, and one of the mean squared length.
#include "optimizer/field_descent.h"
#include "transform/planar_field.h"

INLINE void updateMeans(GLOBAL float* means, GLOBAL float* squares, const Grid grid, const Voxel at,
                        const AdamStep* adam, Real* gradient) {
    FOR_EACH_AXIS(axis)
        gradient[axis] *= adam->voxels[axis];
    Real square = dotProduct(gradient, gradient);
    if (adam->keep[1] > 0) {
        square += adam->keep[1] * (load(squares, at) - square);
        FOR_EACH_AXIS(axis)
            gradient[axis] += adam->keep[0] * (load(means + axis * voxelCount(grid), at) - gradient[axis]);
    }
    store(squares, at, square);
    storeVector(means, grid, at, gradient);
}

KERNEL void absorbGradient(GRID, IN(float) gradient, Taps blur, AdamStep adam, GLOBAL float* means,
                           GLOBAL float* squares) {
    SEPARABLE(DIM, 2, blur, loadVector(gradient, grid, at, values),
              updateMeans(means, squares, grid, at, &adam, values));
}

/// Sums the squares, and their squares: the ratio is a typical value where there is any gradient, however much
/// background surrounds it.
KERNEL void sumSquares(GRID, OUT(float) partials, IN(float) squares) {
    Real sums[2] = {splat(0.0f), splat(0.0f)};
    FOR_EACH_TERM(at) {
        const Real square = at.active ? load(squares, at) : 0.0f;
        sums[0] += sqrt(square);
        sums[1] += square;
    }
    STORE_SUMS(partials, sums, 2);
}

/// step + field(x + step), or step + field(x) for the nodes of a spline. A step is under a voxel, so differences
/// toward it stand in for interpolation.
INLINE void stepped(GLOBAL const float* field, GLOBAL const float* means, GLOBAL const float* squares, const Grid grid,
                    const Voxel at, const AdamStep* adam, int compose, Real* result) {
    Real step[DIM];
    loadVector(means, grid, at, step);
    const Real scale =
        fmax((sqrt(load(squares, at)) + adam->damping) / adam->rate, sqrt(dotProduct(step, step)) / adam->longestStep);
    const Real factor = -1.0f / fmax(scale, 1e-20f);
    FOR_EACH_AXIS(axis)
        step[axis] *= factor * adam->voxels[axis];
    UNROLLED_FOR(c, DIM) {
        GLOBAL const float* plane = field + c * voxelCount(grid);
        const Real own = load(plane, at);
        result[c] = own + step[c];
        if (!compose)
            continue;
        FOR_EACH_AXIS(axis) {
            const int x = axis == 0, y = axis == 1, z = axis == 2;
            const Real behind = loadNear(plane, grid, at, -x, -y, -z), ahead = loadNear(plane, grid, at, x, y, z);
            result[c] += fabs(step[axis]) * ((step[axis] > 0.0f ? ahead : behind) - own);
        }
    }
}

KERNEL void takeStep(GRID, IN(float) field, IN(float) means, IN(float) squares, AdamStep adam, int compose, Taps blur,
                     OUT(float) result) {
    SEPARABLE(DIM, 2, blur, stepped(field, means, squares, grid, at, &adam, compose, values),
              storeVector(result, grid, at, values));
}
