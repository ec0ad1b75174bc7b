// Where the sampler reads an image for a point, and with which weights.
#pragma once

#include "compute/scatter.h"
#include "interpolate/sampler_abi.h"

enum { TAPS = 1 << DIM };

/// Two voxels along each axis, all within the image. Those that play no part are not `used`.
typedef struct {
    Index low[DIM];
    Mask used[DIM][2];
    Real weight[DIM][2];
    Real slope[DIM][2]; ///< The weight's derivative by the point's coordinate.
} Stencil;

/// Folds an index into the image as the border says, and `rate`, its derivative, with it.
INLINE Real applyBorder(const Sampling* sampling, int border, int axis, Real x, Real* rate) {
    const float last = (float)(sampling->image.size[axis] - 1);
    if (border == SAMPLE_ZERO)
        return fmin(fmax(x, -2.0f), last + 2.0f);
    const float span = last - 2.0f * sampling->mirrorAt;
    if (border == SAMPLE_MIRROR && span > 0.0f) {
        const Real signedDistance = x - sampling->mirrorAt, distance = fabs(signedDistance);
        const Real phase = distance - 2.0f * span * floor(distance / (2.0f * span));
        *rate = (phase >= span) != (signedDistance < 0.0f) ? -*rate : *rate;
        x = sampling->mirrorAt + fmin(phase, 2.0f * span - phase);
    }
    *rate = ((x > 0.0f) & (x < last)) ? *rate : 0.0f;
    // NaN lies outside, whatever the border.
    return x == x ? fmin(fmax(x, 0.0f), last) : -2.0f;
}

INLINE Stencil linearStencil(const Sampling* sampling, int border, int nearest, const Real* point) {
    Stencil stencil;
    FOR_EACH_AXIS(axis) {
        const int size = sampling->image.size[axis];
        Real rate = splat(nearest ? 0.0f : sampling->scale[axis]);
        const Real x =
            applyBorder(sampling, border, axis, point[axis] * sampling->scale[axis] + sampling->shift[axis], &rate);
        const Real below = nearest ? rint(x) : floor(x), fraction = nearest ? splat(0.0f) : x - below;
        const Index index = toIndex(below);
        stencil.low[axis] = clamp(index, 0, max(size - 2, 0));
        UNROLLED_FOR(side, 2) {
            const Index beyond = stencil.low[axis] + side - index;
            stencil.used[axis][side] = (beyond >= 0) & (beyond <= (side < size ? 1 - nearest : -1));
            stencil.weight[axis][side] = beyond == 0 ? 1.0f - fraction : fraction;
            stencil.slope[axis][side] = beyond == 0 ? -rate : rate;
        }
    }
    return stencil;
}

/// Keys' cubic with a = -0.75, as in PyTorch and OpenCV, at a distance in [0, 1], or if `outer`, at 1 more.
INLINE Real cubicWeight(Real t, bool outer, Real* slope) {
    *slope = outer ? (3.0f - 2.25f * t) * t - 0.75f : (3.75f * t - 4.5f) * t;
    return outer ? -0.75f * t * (1.0f - t) * (1.0f - t) : (1.25f * t - 2.25f) * t * t + 1.0f;
}

/// Four voxels along each axis make TAPS pieces of two. The border folds each voxel, so two may fall together.
INLINE Stencil cubicStencil(const Sampling* sampling, int border, const Real* point, int piece) {
    Stencil stencil;
    FOR_EACH_AXIS(axis) {
        const int size = sampling->image.size[axis], upper = piece >> axis & 1;
        const Real exact = point[axis] * sampling->scale[axis] + sampling->shift[axis];
        const Real x = fmin(fmax(exact, -0x1p31f), 0x1p31f), below = floor(x);
        const Real distance = upper ? 1.0f - (x - below) : x - below;
        Index index[2];
        Real weight[2], slope[2], unused = x;
        UNROLLED_FOR(outer, 2) {
            const Real place = below + (float)(upper ? 1 + outer : -outer);
            index[outer] = toIndex(applyBorder(sampling, border, axis, exact == exact ? place : exact, &unused));
            weight[outer] = cubicWeight(distance, outer, &slope[outer]);
        }
        stencil.low[axis] = clamp(min(index[0], index[1]), 0, max(size - 2, 0));
        UNROLLED_FOR(side, 2) {
            const Index voxel = side < size ? stencil.low[axis] + side : splatIndex(-3);
            const Mask inner = index[0] == voxel, outer = index[1] == voxel;
            stencil.used[axis][side] = inner | outer;
            stencil.weight[axis][side] = (inner ? weight[0] : 0.0f) + (outer ? weight[1] : 0.0f);
            stencil.slope[axis][side] = ((inner ? slope[0] : 0.0f) + (outer ? slope[1] : 0.0f)) *
                                        (upper ? -sampling->scale[axis] : sampling->scale[axis]);
        }
    }
    return stencil;
}

#define FOR_EACH_PIECE(piece, method) for (int piece = 0; piece < ((method) == SAMPLE_CUBIC ? TAPS : 1); ++piece)

INLINE Stencil stencilAt(const Sampling* sampling, int border, int method, const Real* point, int piece) {
    if (method == SAMPLE_CUBIC)
        return cubicStencil(sampling, border, point, piece);
    return linearStencil(sampling, border, method == SAMPLE_NEAREST, point);
}

INLINE Mask isUsed(const Stencil* stencil, int tap) {
    Mask used = stencil->used[0][tap & 1];
    FOR_EACH_AXIS(axis)
        used &= stencil->used[axis][tap >> axis & 1];
    return used;
}

/// The steps between the voxels of one channel, with `interleave` values to a voxel. 0 along an axis of one voxel.
INLINE void stepsOf(const Grid image, int interleave, int* step) {
    UNROLLED_FOR(axis, 3) {
        step[axis] = axis < DIM && image.size[axis] > 1 ? interleave : 0;
        interleave *= image.size[axis];
    }
}

/// The stencil's values in one channel, which starts at `plane`. Unused ones are 0.
INLINE void readTaps(GLOBAL const uchar* plane, int type, const Grid image, int interleave, const Stencil* stencil,
                     Real* taps) {
    int step[3];
    stepsOf(image, interleave, step);
    const Index first = cellOffset(step, stencil->low);
    if (type == PIXEL_FLOAT32 && interleave == 1)
        gatherCorners((GLOBAL const float*)plane, first, step, taps);
    else
        UNROLLED_FOR(tap, TAPS)
            taps[tap] = gatherPixel(plane, type, first + cornerOffset(step, tap));
    UNROLLED_FOR(tap, TAPS)
        taps[tap] = isUsed(stencil, tap) ? taps[tap] : 0.0f;
}

/// The interpolated value, or its derivative by the coordinate `along` if that is an axis.
INLINE Real weigh(const Stencil* stencil, const Real* taps, int along) {
    Real sums[TAPS];
    UNROLLED_FOR(tap, TAPS)
        sums[tap] = taps[tap];
    FOR_EACH_AXIS(axis)
        UNROLLED_FOR(k, TAPS / 2 >> axis)
            sums[k] = axis == along
                          ? stencil->slope[axis][0] * sums[2 * k] + stencil->slope[axis][1] * sums[2 * k + 1]
                          : stencil->weight[axis][0] * sums[2 * k] + stencil->weight[axis][1] * sums[2 * k + 1];
    return sums[0];
}

/// The transpose of weigh(): each tap's share of `amount`, rounded.
INLINE void share(const Stencil* stencil, Real amount, Index* shares) {
    UNROLLED_FOR(tap, TAPS) {
        Real part = amount;
        FOR_EACH_AXIS(axis)
            part *= stencil->weight[axis][tap >> axis & 1];
        shares[tap] = isUsed(stencil, tap) ? toIndex(rint(part)) : 0;
    }
}
