// The map schedule on OpenCL: a work item for each voxel.
#pragma once

typedef struct {
    Index x;
    Mask active;
    int y, z, batch;
    Offset offset;
} Voxel;

INLINE Voxel voxelAt(const Grid grid, int x, int y, int z, int batch) {
    const Voxel at = {
        x, x < grid.size[0] && y < grid.size[1], y, z, batch, ((Offset)z * grid.size[1] + y) * grid.size[0] + x};
    return at;
}

/// In every schedule, the third dimension of a launch counts the batch slowest.
#define BATCH ((int)get_group_id(2) / ((int)get_num_groups(2) / grid.batch))

#define FOR_EACH_VOXEL(at)                                                                                             \
    for (Voxel at =                                                                                                    \
             voxelAt(grid, get_global_id(0), get_global_id(1), (int)get_group_id(2) - BATCH * grid.size[2], BATCH);    \
         at.active; at.active = 0)
