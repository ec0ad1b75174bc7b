// Border modes, as a change of the point and a weight.
#pragma once

#include "interpolate/cell.h"
#include "resample/sampling.h"

INLINE Voxel inWholeResult(Voxel at, const Corner corner) {
    at.x += corner.index[0];
    at.y += corner.index[1];
    at.z += corner.index[2];
    return at;
}

INLINE Real wrapped(Real x, float period) {
    return x - period * floor(x / period);
}

/// Brings a point within half a voxel of the source. Returns the source's share of the result; the outside value has
/// the rest.
INLINE Real applyBorder(const Outline* source, int edge, Real* point) {
    Real share = splat(1.0f);
    if (edge >= EDGE_CUTOFF)
        share = isInside(source->grid, point) ? share : 0.0f;
    if (edge == EDGE_CUTOFF)
        return share;
    FOR_EACH_AXIS(axis) {
        const float size = (float)(source->grid.size[axis] - 2 * source->margin), last = size - 1.0f;
        Real x = point[axis];
        if (edge == EDGE_CONSTANT)
            share *= fmin(fmax(fmin(x + 1.0f, size - x), 0.0f), 1.0f);
        else if (edge == EDGE_REFLECT)
            x = size - 0.5f - fabs(wrapped(x + 0.5f, 2.0f * size) - size);
        else if (edge == EDGE_WRAP)
            x = wrapped(x + 0.5f, size) - 0.5f + (float)source->margin;
        else if (edge != EDGE_REPLICATE)
            x = ((x < 0.0f) | (x > last)) ? last - fabs(wrapped(x, 2.0f * last) - last) : x;
        point[axis] = fmin(fmax(x, 0.0f), (float)(source->grid.size[axis] - 1));
    }
    return share;
}
