// What the kernel of the pose scan takes.
#pragma once

/// A sample of the source: its offset from the centre, in units of the level, and its edge direction.
typedef struct {
    float offset[3];
    float edge[3];
    float value;
} ScanSample;
