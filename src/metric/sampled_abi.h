// The arguments of the kernels that evaluate a cost on a list of points.
//
// The list is cut into runs, one for each member of a batch. A buffer of samples is a series of planes, each as long as
// the list. Positions are in world units from a centre, where floats are densest.
#pragma once

#include "transform/linear_map.h"

/// The planes of a buffer of samples. A vector takes three.
enum {
    PLANE_DRAWN,                    ///< 1, or 0 for an entry that only fills the list.
    PLANE_FIXED,                    ///< f.
    PLANE_INPUT,                    ///< The point that the fitted transform displaces.
    PLANE_BASE = PLANE_INPUT + 3,   ///< The point after the initial transform.
    PLANE_COUNTS = PLANE_BASE + 3,  ///< 1 if the point lands where it may.
    PLANE_MOVING,                   ///< m, or the distance from the target.
    PLANE_SLOPE,                    ///< Its gradient; later that of the cost.
    PLANE_TARGET = PLANE_SLOPE + 3, ///< Only to measure a distance, or to differentiate the initial transform.
    SAMPLE_PLANES = PLANE_TARGET + 3
};

/// The values of MotionModel and of CostTerm::Kind.
enum { MODEL_TRANSLATION, MODEL_EULER, MODEL_EULER_ZYX, MODEL_SIMILARITY, MODEL_AFFINE, MODEL_BSPLINE, MODEL_KERNEL };
enum { COST_SQUARES, COST_CORRELATION, COST_MI, COST_NMI, COST_BENDING, COST_DISPLACEMENT, COST_DISTANCE };

/// Sums over the pairs (f, m): the moments of metric/correlation.h, then (m - f)^2.
enum { PAIR_SQUARED_DIFFERENCE = 6, PAIR_SUMS };
/// Sums over the bins of a histogram.
enum { BIN_INFORMATION, BIN_ENTROPY, BIN_SUMS };
/// Sums of the cost's gradient at the points. The bound exceeds any node's share. The moments are with (x, y, z, 1).
enum { PULL_COST, PULL_COUNT, PULL_BOUND, PULL_MOMENTS, PULL_SUMS = PULL_MOMENTS + 12 };

/// A pair adds up to PAIR_UNIT to a histogram, and PAIRS_PER_TABLE of them share one.
enum { PAIR_UNIT = 32768, PAIRS_PER_TABLE = 61440 };

/// A grid of values, and the way there.
typedef struct {
    LinearMap toIndex;
    Grid grid;
    int order;
} Placement;

/// The transform that is being fitted.
typedef struct {
    int model;
    Placement nodes;
} Motion;

/// Points come from a list of `listed`, in turn or at random, or else from a box of indices.
typedef struct {
    int count, listed, random, seed;
    float low[3], span[3];
} Drawing;

/// Values in [low, high] fall at (value - origin) * binsPerValue. The `margin` around them takes all others.
typedef struct {
    float low, high, margin, origin, binsPerValue;
    int bins, order;
} Binning;

typedef struct {
    int kind;
    int subtractMeans;
    float factor;     ///< On a sum of squares.
    float leastCount; ///< With fewer points there is no gradient.
    Binning fixed, moving;
} Comparison;

#ifdef DIM
#include "interpolate/nearest.h"

#define PLANE_OF(planes, number) ((planes) + ((Offset)(number)*grid.batch + BATCH) * grid.size[0])
#define PLANE(number) PLANE_OF(samples, number)

/// The derivatives of a component are numbered xx, xy, yy, xz, yz, zz, and then x, y, z.
#define SECONDS (DIM * (DIM + 1) / 2)
#define DERIVATIVES (SECONDS + DIM)
#define SECOND(a, b) ((a) > (b) ? (a) * ((a) + 1) / 2 + (b) : (b) * ((b) + 1) / 2 + (a))
#define FOR_EACH_SECOND(a, b)                                                                                          \
    FOR_EACH_AXIS(a)                                                                                                   \
        UNROLLED_FOR(b, a + 1)

/// What one step of the nodes' integer sums is worth, so that none overflows.
INLINE float nodeUnit(float bound) {
    return bound * 0x1p-30f + 1e-35f;
}

INLINE Mask isInMask(GLOBAL const uchar* mask, const Placement* place, const Real* point) {
    if (!mask)
        return splatIndex(-1);
    Real index[DIM];
    applyAffine(&place->toIndex, point, index);
    return isInside(place->grid, index) & (gatherPixel(mask, PIXEL_UINT8, nearestVoxel(place->grid, index)) > 0.0f);
}
#endif
