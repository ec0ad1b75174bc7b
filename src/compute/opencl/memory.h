// Loads, stores and gathers of lanes on OpenCL.
#pragma once

#define load(plane, at) ((plane)[(at).offset])
#define store(plane, at, value) ((plane)[(at).offset] = (value))
#define gather(from, index) ((from)[index])

INLINE Real loadNear(GLOBAL const float* plane, const Grid grid, const Voxel at, int dx, int dy, int dz) {
    const int x = clamp(at.x + dx, 0, grid.size[0] - 1);
    const int y = clamp(at.y + dy, 0, grid.size[1] - 1);
    const int z = clamp(at.z + dz, 0, grid.size[2] - 1);
    return plane[((Offset)z * grid.size[1] + y) * grid.size[0] + x];
}

INLINE void gatherCorners(GLOBAL const float* from, Index first, const int* step, Real* corners) {
    UNROLL for (int corner = 0; corner < 1 << DIM; ++corner) corners[corner] =
        from[first + (corner & 1) * step[0] + (corner >> 1 & 1) * step[1] + (corner >> 2) * step[2]];
}

INLINE void gatherRun(GLOBAL const float* from, Index first, int count, Real* values) {
    from += first;
    UNROLL for (int k = 0; k < count; ++k) values[k] = from[k];
}

/// Other work items hide the wait. On an H200, prefetching made a turned volume slower.
#define prefetchPixels(pixels, bytes, count, voxel)
