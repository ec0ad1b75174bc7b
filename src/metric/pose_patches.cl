// Local correlation of small patches, for a batch of poses. The grid lists the patches.
#include "metric/correlation.h"
#include "metric/pose_samples.h"

/// Member k of the batch is point k of every patch.
KERNEL void samplePatches(GRID, IN(float) centres, Patch patch, IN(float) plane, IN(float) planeWeights, Grid fixed,
                          OUT(float) values, OUT(float) weights) {
    FOR_EACH_VOXEL(at) {
        Real centre[DIM], point[DIM];
        loadVector(centres, grid, at, centre);
        patchPoint(centre, patch, patch.side, at.batch, point);
        const Cell cell = locate(fixed, point);
        store(values + at.batch * voxelCount(grid), at, sampleLinear(plane, &cell));
        store(weights + at.batch * voxelCount(grid), at, weightAt(planeWeights, fixed, point));
    }
}

KERNEL void correlatePatches(GRID, OUT(float) partials, IN(float) centres, Patch patch, IN(float) fixed,
                             IN(float) fixedWeights, IN(float) values, IN(float) movingWeights, Grid moving,
                             IN(AnchoredPose) poses, float noise) {
    enum { SIDE = DIM == 2 ? PATCH_SIDE_2D : PATCH_SIDE_3D, POINTS = SIDE * SIDE * (DIM == 2 ? 1 : SIDE) };
    const AnchoredPose pose = poses[BATCH];
    Real sums[POSE_SUMS];
    clearSums(sums);
    FOR_EACH_TERM(at) {
        Real centre[DIM], point[DIM], moments[MOMENTS], slope[3];
        Real m[POINTS], weight[POINTS], rows[POINTS][3];
        loadVector(centres, grid, at, centre);
        UNROLLED_FOR(k, MOMENTS)
            moments[k] = splat(0.0f);
        for (int k = 0; k < POINTS; ++k) {
            patchPoint(centre, patch, SIDE, k, point);
            m[k] = sampleByRows(values, moving, &pose.pose, point, rows[k]);
            weight[k] = at.active ? load(fixedWeights + k * voxelCount(grid), at) *
                                        anchoredWeight(&pose, movingWeights, moving, point)
                                  : 0.0f;
            addMoments(load(fixed + k * voxelCount(grid), at), m[k], weight[k], moments);
        }
        // A few points always correlate, so a patch counts by the square of its cover.
        const Real cover = moments[MOMENT_1] * (1.0f / POINTS);
        sums[SUM_COST] -= cover * cover * squaredCorrelation(moments, noise, slope);
        sums[SUM_WEIGHT] += cover * cover;
        for (int k = 0; k < POINTS; ++k) {
            patchPoint(centre, patch, SIDE, k, point);
            const Real byValue = slope[0] * load(fixed + k * voxelCount(grid), at) + slope[1] * m[k] + slope[2];
            addPoseGradient(byValue * weight[k] * cover * (1.0f / POINTS), rows[k], point, sums);
        }
    }
    STORE_SUMS(partials, sums, POSE_SUMS);
}
