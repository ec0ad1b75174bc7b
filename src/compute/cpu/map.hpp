// The map schedule on the CPU: a tile, row by row, a vector of voxels at a time.
#pragma once

struct Voxel {
    Index x;     ///< Lanes past the end of the row repeat its last voxel.
    Mask active; ///< False for those lanes.
    int y, z, batch;
    Offset offset; ///< Of the first lane, in voxels from the start of this member of the batch.
    int first;     ///< The x of the first lane.
    int count;     ///< Active lanes.
};

INLINE Voxel voxelAt(const Grid& grid, int x, int y, int z, int batch) {
    const Index xs = x + laneNumbers();
    const Offset offset = ((Offset)z * grid.size[1] + y) * grid.size[0] + x;
    return {min(xs, grid.size[0] - 1), xs < grid.size[0], y, z, batch, offset, x, min(LANES, grid.size[0] - x)};
}

#define FOR_EACH_VOXEL(at)                                                                                             \
    for (int z_ = tile.begin[2]; z_ < tile.end[2]; ++z_)                                                               \
        for (int y_ = tile.begin[1]; y_ < tile.end[1]; ++y_)                                                           \
            for (int x_ = tile.begin[0]; x_ < tile.end[0]; x_ += LANES)                                                \
                if (const Voxel at = voxelAt(grid, x_, y_, z_, tile.batch); true)

/// The member of the batch that this call works on.
#define BATCH (tile.batch)
