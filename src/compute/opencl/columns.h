// The columns schedule on OpenCL: a work item marches along the last axis, a short run of voxels at a time, so that
// their loads are in flight together. In 2D the rows of a work group interleave.
#pragma once

#define RUN_LENGTH(onOpenCL) (onOpenCL)

// Stores that cover memory sectors only in part are slow. So where rows start at odd places, the host sets SKEW, and
// each row shifts to start at a multiple of so many voxels. Items beyond its ends repeat the end.
#ifndef SKEW
#define SKEW 1
#endif

/// Where a run would pass the end of its column, it repeats the last voxel.
typedef struct {
    int x, y;
    int first, last, stride; ///< Along the last axis.
    int length;              ///< A constant, so that loops over it unroll.
    bool skewed;             ///< Also a constant.
} Run;

INLINE Run columnOf(const Grid grid, int batch, bool skewed) {
    const uint groups = DIM == 3 ? (uint)get_num_groups(2) / (uint)grid.batch : (uint)get_num_groups(1);
    const uint group = DIM == 3 ? (uint)get_group_id(2) - batch * groups : (uint)get_group_id(1);
    const uint stride = DIM == 3 ? 1 : (uint)get_local_size(1), end = grid.size[DIM - 1] - 1;
    const uint height = end / (groups * stride) + 1;
    const uint first = group * height * stride + (DIM == 3 ? 0 : (uint)get_local_id(1));
    // The stride is a power of two.
    const uint last = first + min((height - 1) * stride, (end - first) & -stride);
    const int x = get_global_id(0), y = DIM == 3 ? get_global_id(1) : 0;
    const Run column = {x,     y, first, last, stride, (skewed || x < grid.size[0]) && y < grid.size[1] && first <= end,
                        skewed};
    return column;
}

INLINE Voxel voxelOfRun(const Grid grid, const Run run, int k) {
    const int place = k == 0 ? run.first : min(run.first + k * run.stride, run.last);
    const int row = DIM == 3 ? place * grid.size[1] + run.y : place;
    const int x = run.skewed ? clamp(run.x - (row * grid.size[0] & (SKEW - 1)), 0, grid.size[0] - 1) : run.x;
    const Voxel at = {x, 1, DIM == 3 ? run.y : place, DIM == 3 ? place : 0, 0, row * grid.size[0] + x};
    return at;
}

#define FOR_EACH_COLUMN(column, tall)                                                                                  \
    for (Run column = columnOf(grid, BATCH, SKEW > 1 && !(tall)); column.length; column.length = 0)

#define FOR_EACH_RUN(run, column, most)                                                                                \
    for (Run run = {column.x, column.y, column.first, column.last, column.stride, most, column.skewed};                \
         run.first <= run.last; run.first += (most)*run.stride)

#define FOR_EACH_IN_RUN(k, run) UNROLL for (int k = 0; k < (run).length; ++k)
