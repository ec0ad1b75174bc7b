// What a step of a chain can do.
#pragma once

enum {
    STEP_NONE,
    STEP_PROJECT,       ///< `map` is projective, and there is no displacement.
    STEP_NEAREST_FIELD, ///< Also serves a linear field that is read only at its voxels.
    STEP_LINEAR_FIELD,
    STEP_BSPLINE_1,
    STEP_BSPLINE_2,
    STEP_BSPLINE_3,
    STEP_THIN_PLATE,
    STEP_BEGIN_SUM, ///< Remembers the point.
    STEP_ADD_PART,  ///< Adds its move to the sum, and returns to it.
    STEP_END_SUM    ///< Goes to the point plus the sum.
};

enum { MOST_NESTED_SUMS = 8, VECTOR_BLOCK = 16 };
