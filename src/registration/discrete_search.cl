// The discrete search. A displacement is a member of the batch, numbered with x fastest from -reach to reach.
#include "metric/mind.h"
#include "transform/planar_field.h"

INLINE int displacementAlong(const Grid reach, int number, int axis) {
    UNROLLED_FOR(earlier, axis)
        number /= 2 * reach.size[earlier] + 1;
    return number % (2 * reach.size[axis] + 1) - reach.size[axis];
}

INLINE Real shiftedDistance(GLOBAL const float* fixed, GLOBAL const float* moving, GLOBAL const float* weights,
                            const Grid grid, const Voxel at, const int* d) {
    Real sum = splat(0.0f);
    UNROLLED_FOR(word, MIND_WORDS) {
        const Real own = load(fixed + word * voxelCount(grid), at);
        const Real other = loadNear(moving + word * voxelCount(grid), grid, at, d[0], d[1], d[2]);
        UNROLLED_FOR(channel, 4) {
            const Real difference = mindChannel(own, channel) - mindChannel(other, channel);
            sum += difference * difference;
        }
    }
    return sum * load(weights, at) * (1.0f / (255.0f * 255.0f * MIND_CHANNELS));
}

KERNEL void costVolume(GRID, IN(float) fixed, IN(float) moving, IN(float) weights, Grid reach, Taps window,
                       OUT(float) costs) {
    const int d[3] = {displacementAlong(reach, BATCH, 0), displacementAlong(reach, BATCH, 1),
                      displacementAlong(reach, BATCH, 2)};
    SEPARABLE(1, 2, window, values[0] = shiftedDistance(fixed, moving, weights, grid, at, d),
              store(costs + at.batch * voxelCount(grid), at, values[0]));
}

/// The displacement of least cost, plus `coupling` times its squared distance from the smooth field so far.
KERNEL void chooseDisplacements(GRID, IN(float) costs, Grid reach, IN(float) smooth, float coupling,
                                OUT(float) chosen) {
    FOR_EACH_VOXEL(at) {
        Real centre[DIM], best[DIM], least = splat(FLT_MAX);
        loadVector(smooth, grid, at, centre);
        FOR_EACH_AXIS(axis)
            best[axis] = splat(0.0f);
        GLOBAL const float* plane = costs;
        for (int z = -reach.size[2]; z <= reach.size[2]; ++z)
            for (int y = -reach.size[1]; y <= reach.size[1]; ++y)
                for (int x = -reach.size[0]; x <= reach.size[0]; ++x, plane += voxelCount(grid)) {
                    const float d[3] = {(float)x, (float)y, (float)z};
                    Real cost = load(plane, at);
                    FOR_EACH_AXIS(axis)
                        cost += coupling * (d[axis] - centre[axis]) * (d[axis] - centre[axis]);
                    FOR_EACH_AXIS(axis)
                        best[axis] = cost < least ? d[axis] : best[axis];
                    least = fmin(cost, least);
                }
        storeVector(chosen, grid, at, best);
    }
}

KERNEL void composeFields(GRID, IN(float) first, IN(float) second, OUT(float) result) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], sum[DIM];
        displaced(first, grid, at, point);
        loadVector(first, grid, at, sum);
        const Cell cell = locate(grid, point);
        FOR_EACH_AXIS(axis)
            sum[axis] += sampleLinear(second + axis * voxelCount(grid), &cell);
        storeVector(result, grid, at, sum);
    }
}
