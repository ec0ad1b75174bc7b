// For kernels that run over gridOfSlices(): they take a value of each slice of a list at once, so that more loads are
// under way and a light kernel reaches the speed of memory.
#pragma once

/// Sets `place` to the counterpart of `at` in a slice of a list of `count` values, and says whether it exists.
/// If not, `place` is the start of the list.
INLINE bool inSlice(const Grid grid, const Voxel at, int slice, int count, Voxel* place) {
    const Grid list = {{count, 1, 1}, 1};
    const Offset x = at.offset + (Offset)slice * grid.size[0];
    *place = voxelAt(list, (int)(x < count ? x : 0), 0, 0, at.batch);
    return x < count;
}
