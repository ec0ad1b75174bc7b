// The voxels around a point, and how to blend their values.
#pragma once

#define CORNERS (1 << DIM)

/// The voxels around a point.
typedef struct {
    Index first;        ///< The offset of the corner with the lowest indices.
    int count;          ///< Voxels in the grid.
    int step[3];        ///< To the next corner along each axis; 0 where the axis has a single voxel.
    Real fraction[DIM]; ///< From the first corner, in [0, 1].
} Cell;

/// ITK's rule: within half a voxel of the outermost centres. As bits, negative numbers and NaN are the largest.
INLINE Mask isInside(const Grid grid, const Real* point) {
    Mask inside = splatIndex(-1);
    FOR_EACH_AXIS(axis)
        inside &= asBits(point[axis] + 0.5f) < asBits(splat((float)grid.size[axis]));
    return inside;
}

/// Any point, even NaN, gives a cell within the grid.
INLINE Cell locate(const Grid grid, const Real* point) {
    Cell cell;
    cell.first = splatIndex(0);
    cell.step[2] = 0;
    int stride = 1;
    FOR_EACH_AXIS(axis) {
        const int last = grid.size[axis] - 1;
        const Real x = fmin(fmax(point[axis], 0.0f), (float)last);
        const Index low = min(toIndex(x), max(last - 1, 0));
        cell.fraction[axis] = x - toReal(low);
        cell.first += low * stride;
        cell.step[axis] = last > 0 ? stride : 0;
        stride *= grid.size[axis];
    }
    cell.count = stride;
    return cell;
}

INLINE Real between(Real low, Real high, Real fraction) {
    return low + fraction * (high - low);
}

/// Blends the corners, which it overwrites.
INLINE Real blend(const Cell* cell, Real* corners) {
    FOR_EACH_AXIS(axis)
        UNROLLED_FOR(k, CORNERS / 2 >> axis)
            corners[k] = between(corners[2 * k], corners[2 * k + 1], cell->fraction[axis]);
    return corners[0];
}

/// As blend(), with the derivatives along the index axes.
INLINE Real blendWithGradient(const Cell* cell, Real* corners, Real* gradient) {
    Real slopes[DIM][CORNERS / 2];
    FOR_EACH_AXIS(axis)
        UNROLLED_FOR(k, CORNERS / 2 >> axis) {
            const Real t = cell->fraction[axis];
            UNROLLED_FOR(earlier, axis)
                slopes[earlier][k] = slopes[earlier][2 * k] + t * (slopes[earlier][2 * k + 1] - slopes[earlier][2 * k]);
            slopes[axis][k] = corners[2 * k + 1] - corners[2 * k];
            corners[k] = corners[2 * k] + t * slopes[axis][k];
        }
    FOR_EACH_AXIS(axis)
        gradient[axis] = slopes[axis][0];
    return corners[0];
}
