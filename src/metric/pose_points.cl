// Metrics of single points, for one pose. The grid lists the points.
#include "metric/mind.h"
#include "metric/pair_statistics.h"
#include "metric/pose_samples.h"

KERNEL void warpPoints(GRID, IN(float) points, IN(float) fixedWeights, IN(float) values, IN(float) movingWeights,
                       Grid moving, AnchoredPose pose, OUT(float) warped, OUT(float) weights) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], rows[3];
        loadVector(points, grid, at, point);
        store(warped, at, sampleByRows(values, moving, &pose.pose, point, rows));
        store(weights, at, load(fixedWeights, at) * anchoredWeight(&pose, movingWeights, moving, point));
    }
}

KERNEL void differentiatePairs(GRID, OUT(float) partials, IN(float) points, IN(float) fixed, IN(float) weights,
                               IN(float) values, Grid moving, LinearMap pose, IN(float) slopes, int binned) {
    Real sums[POSE_SUMS];
    clearSums(sums);
    FOR_EACH_TERM(at) {
        Real point[DIM], rows[3];
        loadVector(points, grid, at, point);
        const Real m = sampleByRows(values, moving, &pose, point, rows);
        const Real weight = at.active ? load(weights, at) : 0.0f;
        addPoseGradient(weight * pairSlope(slopes, binned, load(fixed, at), m), rows, point, sums);
    }
    STORE_SUMS(partials, sums, POSE_SUMS);
}

/// Both sets of descriptors lie on the grid `described`.
KERNEL void compareDescriptors(GRID, OUT(float) partials, IN(float) points, IN(float) weights, IN(float) fixed,
                               IN(float) moving, Grid described, LinearMap pose) {
    Real sums[POSE_SUMS];
    clearSums(sums);
    FOR_EACH_TERM(at) {
        Real point[DIM], mapped[DIM], own[MIND_CHANNELS], gradient[DIM], rows[3], structure;
        loadVector(points, grid, at, point);
        sampleDescriptor(fixed, described, point, own);
        const Real scale = applyPose(&pose, point, mapped), weight = at.active ? load(weights, at) : 0.0f;
        sums[SUM_COST] += weight * mindDistance(own, moving, described, mapped, gradient, &structure);
        sums[SUM_WEIGHT] += weight;
        byRows(gradient, mapped, scale, rows);
        addPoseGradient(weight, rows, point, sums);
    }
    STORE_SUMS(partials, sums, POSE_SUMS);
}
