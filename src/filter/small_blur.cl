// A blur of radius 2 in one pass.

/// Each member of the batch is a plane.
KERNEL void blurPlanes(GRID, IN(float) planes, Taps taps, OUT(float) result) {
    const Offset start = BATCH * voxelCount(grid);
    SEPARABLE(1, 2, taps, values[0] = load(planes + start, at), store(result + start, at, values[0]));
}
