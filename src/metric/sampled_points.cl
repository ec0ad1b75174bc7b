// Draws the points of a term, and takes them through the initial transform.
#include "interpolate/any_order.h"
#include "metric/sampled_abi.h"
#include "transform/chain.h"

/// A point that misses the mask so often is left out.
enum { MOST_DRAWS = 200 };

INLINE Mask drawFromBox(const Drawing* how, GLOBAL const uchar* mask, const Placement* maskPlace, Bits random,
                        Real* point) {
    Mask found = splatIndex(0);
    for (int draw = 0; draw < MOST_DRAWS && !allLanes(found); ++draw) {
        FOR_EACH_AXIS(axis) {
            random = scramble(random + 0x9e3779b9U);
            point[axis] = found ? point[axis] : how->low[axis] + how->span[axis] * unitInterval(random);
        }
        found = isInMask(mask, maskPlace, point);
    }
    return found;
}

/// Points start as indices of the fixed image. `targets`, if any, are in the order of `list`.
KERNEL void drawSamples(GRID, OUT(float) samples, Drawing how, int atVoxels, IN(float) list, IN(float) targets,
                        IN(float) fixed, Placement image, IN(uchar) mask, Placement maskPlace, LinearMap toWorld,
                        int adding, int withTargets, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_VOXEL(at) {
        const Index entry = at.x + BATCH * grid.size[0];
        const Bits random = scramble(scramble(asBits(entry)) ^ scramble(asBits(splatIndex(how.seed))));
        const Index chosen =
            min(how.random ? toIndex(unitInterval(random) * (float)how.listed) : entry, how.listed - 1);
        Mask drawn = entry < how.count;
        Real point[DIM], world[DIM], gradient[DIM];
        FOR_EACH_AXIS(axis)
            point[axis] = list ? gather(list + axis, chosen * 3) : splat(0.0f);
        if (!list)
            drawn &= drawFromBox(&how, mask, &maskPlace, random, point);
        FOR_EACH_AXIS(axis)
            point[axis] = atVoxels ? floor(point[axis] + 0.5f) : point[axis];

        Trace trace;
        follow(&route, point, 0, &trace);
        applyAffine(&toWorld, point, world);
        store(PLANE(PLANE_DRAWN), at, drawn ? splat(1.0f) : splat(0.0f));
        store(PLANE(PLANE_FIXED), at,
              fixed ? sampleAnyOrder(fixed, image.grid, image.order, point, gradient) : splat(0.0f));
        FOR_EACH_AXIS(axis) {
            store(PLANE(PLANE_INPUT + axis), at, adding ? world[axis] : trace.point[axis]);
            store(PLANE(PLANE_BASE + axis), at, trace.point[axis]);
            if (withTargets)
                store(PLANE(PLANE_TARGET + axis), at, targets ? gather(targets + axis, chosen * 3) : world[axis]);
        }
    }
}

/// The maxima, within the mask, are of: the value, its negative, and whether it is not finite.
KERNEL void findRange(GRID, OUT(float) partials, IN(float) values, IN(uchar) mask, Placement maskPlace) {
    Real maxima[3] = {splat(-FLT_MAX), splat(-FLT_MAX), splat(0.0f)};
    FOR_EACH_TERM(at) {
        Real point[DIM];
        indicesOf(at, point);
        const Real value = load(values, at);
        const Mask counts = at.active & isInMask(mask, &maskPlace, point);
        maxima[0] = fmax(maxima[0], counts ? value : -FLT_MAX);
        maxima[1] = fmax(maxima[1], counts ? -value : -FLT_MAX);
        maxima[2] = fabs(value) <= FLT_MAX ? maxima[2] : 1.0f;
    }
    STORE_MAXIMA(partials, maxima, 3);
}

/// A symmetric filter of any radius along one axis, with the edge repeated.
KERNEL void blurAlong(GRID, IN(float) values, int axis, IN(float) taps, int radius, OUT(float) result) {
    FOR_EACH_VOXEL(at) {
        Real sum = splat(0.0f);
        for (int k = -radius; k <= radius; ++k)
            sum +=
                taps[max(k, -k)] * loadNear(values, grid, at, axis == 0 ? k : 0, axis == 1 ? k : 0, axis == 2 ? k : 0);
        store(result, at, sum);
    }
}
