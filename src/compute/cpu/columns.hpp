// The columns schedule on the CPU. A kernel takes a run of vectors through one stage after another, so that it chooses
// among its variants once a run, and each stage is a tight loop.
#pragma once

/// The most vectors in a run.
#define RUN_LENGTH(onOpenCL) 16

/// Vectors of voxels in a line. A column is one too, of any length.
struct Run {
    int x, y, z;
    int length;
    bool tall; ///< Whether it goes along the last axis, and not along x.
};

INLINE Run partOfColumn(const Run& column, int first, int length) {
    const int up = column.tall ? first : 0;
    return {column.x + (column.tall ? 0 : first * LANES), column.y + (DIM == 2 ? up : 0),
            column.z + (DIM == 3 ? up : 0), min(length, column.length - first), column.tall};
}

INLINE Voxel voxelOfRun(const Grid& grid, const Run& run, int k) {
    const Run rest = partOfColumn(run, k, 1);
    return voxelAt(grid, rest.x, rest.y, rest.z, 0);
}

/// Columns are `tall` only for a kernel that gains by it. Otherwise they are the rows of the tile.
#define FOR_EACH_COLUMN(column, tall)                                                                                  \
    for (int wide_ = tile.end[0] - tile.begin[0], high_ = (tall) ? tile.end[DIM - 1] - tile.begin[DIM - 1] : 1,        \
             z_ = tile.begin[2];                                                                                       \
         z_ < tile.end[2]; z_ += high_)                                                                                \
        for (int y_ = tile.begin[1]; y_ < tile.end[1]; y_ += DIM == 2 ? high_ : 1)                                     \
            for (int x_ = tile.begin[0]; x_ < tile.end[0]; x_ += (tall) ? LANES : wide_)                               \
                if (const Run column = {x_, y_, z_, (tall) ? high_ : (wide_ + LANES - 1) / LANES, (tall) != 0}; true)

#define FOR_EACH_RUN(run, column, most)                                                                                \
    for (int first_ = 0; first_ < (column).length; first_ += (most))                                                   \
        if (const Run run = partOfColumn(column, first_, most); true)

#define FOR_EACH_IN_RUN(k, run) NO_UNROLL for (int k = 0; k < (run).length; ++k)
