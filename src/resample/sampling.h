// How the resampling kernel reads its source.
#pragma once

enum {
    METHOD_NEAREST,
    METHOD_LABEL,
    METHOD_LINEAR,
    METHOD_SPLINE_2,
    METHOD_SPLINE_3,
    METHOD_SPLINE_4,
    METHOD_SPLINE_5
};

/// OpenCV's border modes with their values, then ITK's: with the edge repeated or mirrored in the outer half voxel.
enum { EDGE_CONSTANT, EDGE_REPLICATE, EDGE_REFLECT, EDGE_WRAP, EDGE_REFLECT_101, EDGE_CUTOFF, EDGE_MIRRORED_CUTOFF };

/// Where a box starts in its image.
typedef struct {
    int index[3];
} Corner;

/// The whole source, of which a kernel may have only a box.
typedef struct {
    Grid grid;
    int margin; ///< Voxels of `grid`, on each side, that only continue a wrapped image.
} Outline;

typedef struct {
    Grid grid;                   ///< Of the box.
    int ahead;                   ///< From a voxel to the one that will be read a little later.
    float outside;               ///< The value beyond the edge.
    unsigned int outsideBits[2]; ///< The same in the pixel type, as its one or two words.
} Source;
