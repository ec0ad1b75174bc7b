// Kernel arguments that the host, OpenCL and the CPU kernels all lay out alike: only ints and floats.
#pragma once

/// A number that all lanes share. Bodies that use it can also be compiled for doubles.
typedef float Scalar;

/// The voxels that a kernel runs over, `batch` times.
typedef struct {
    int size[3];
    int batch;
} Grid;

/// A symmetric filter for each axis: weight[axis][k] applies at a distance of k voxels.
typedef struct {
    float weight[3][8];
} Taps;

/// The values of PixelType.
enum {
    PIXEL_UINT8,
    PIXEL_INT8,
    PIXEL_UINT16,
    PIXEL_INT16,
    PIXEL_INT32,
    PIXEL_FLOAT32,
    PIXEL_FLOAT64,
    PIXEL_FLOAT16,
    PIXEL_UINT32,
    PIXEL_INT64,
    PIXEL_UINT64
};

/// OpenCL work groups are GROUP_X by GROUP_Y items, or a line of as many.
enum { GROUP_X = 32, GROUP_Y = 8, GROUP_ITEMS = GROUP_X * GROUP_Y };

/// The parts into which compute/slices.h cuts a list.
enum { LIST_SLICES = 8 };

/// Under Schedule::Bricks, a work item takes this many voxels along y.
enum { BRICK_LAYERS = 4 };

/// The channels of a pixel are read and written up to this many at a time.
enum { CHANNEL_GROUP = 4 };
