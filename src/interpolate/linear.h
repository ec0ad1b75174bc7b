// Linear interpolation, with the edge repeated.
#pragma once

#include "interpolate/cell.h"

INLINE Real sampleLinear(GLOBAL const float* plane, const Cell* cell) {
    Real corners[CORNERS];
    gatherCorners(plane, cell->first, cell->step, corners);
    return blend(cell, corners);
}

INLINE Real sampleLinearWithGradient(GLOBAL const float* plane, const Cell* cell, Real* gradient) {
    Real corners[CORNERS];
    gatherCorners(plane, cell->first, cell->step, corners);
    return blendWithGradient(cell, corners, gradient);
}
