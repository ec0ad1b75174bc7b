// What the kernels of PoseMetric take and return.
#pragma once

/// From fixed to moving indices. Weights follow the anchor, so that the cost is smooth in the pose.
typedef struct {
    LinearMap pose;
    LinearMap anchor;
} AnchoredPose;

/// Points around each sample, `step` voxels apart.
typedef struct {
    int side;
    float step[3];
} Patch;

/// The sums: weighted cost, weight, and the derivatives by three rows of the pose (in 2D, the last is projective).
enum { SUM_COST, SUM_WEIGHT, SUM_GRADIENT, POSE_SUMS = SUM_GRADIENT + 12 };

enum { PATCH_SIDE_2D = 5, PATCH_SIDE_3D = 3 };
