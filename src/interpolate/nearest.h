// Nearest-neighbour interpolation. It only chooses a voxel, so that the value can be copied bit for bit.
#pragma once

#include "interpolate/cell.h"

/// The nearest index along an axis, ties upward. Any x, even NaN, gives one in range.
INLINE Index nearestIndex(Real x, int size) {
    return min(toIndex(fmin(fmax(x + 0.5f, 0.0f), (float)(size - 1))), size - 1);
}

/// The offset of the nearest voxel.
INLINE Index nearestVoxel(const Grid grid, const Real* point) {
    Index voxel = splatIndex(0);
    FOR_EACH_AXIS(k)
        voxel = voxel * grid.size[DIM - 1 - k] + nearestIndex(point[DIM - 1 - k], grid.size[DIM - 1 - k]);
    return voxel;
}
