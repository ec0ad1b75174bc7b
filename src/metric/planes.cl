// Plain operations on planes of floats.
#include "metric/sampling.h"

KERNEL void resamplePlane(GRID, IN(float) plane, Grid source, LinearMap map, OUT(float) result) {
    FOR_EACH_VOXEL(at) {
        Real point[DIM], mapped[DIM];
        indicesOf(at, point);
        applyPose(&map, point, mapped);
        const Cell cell = locate(source, mapped);
        store(result, at, sampleLinear(plane, &cell));
    }
}
