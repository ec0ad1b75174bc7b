// Scores every pair of a turn (along y) and a shift (along x), each by a few hundred nearest-voxel samples.
#include "interpolate/linear.h"
#include "transform/linear_map.h"
#include "transform/planar_field.h"

#include "metric/correlation.h"
#include "registration/pose_scan.h"

/// A word of the target holds a value from 1 to 255, or 0 where it does not count, and an edge in three signed bytes.
/// `turns` holds two maps for each turn: of offsets into target indices, and of edges.
KERNEL void scorePoses(GRID, IN(LinearMap) turns, IN(float) shifts, IN(ScanSample) samples, int count, IN(uint) words,
                       Grid target, OUT(float) scores) {
    FOR_EACH_VOXEL(at) {
        const LinearMap turn = turns[2 * at.y], edgeTurn = turns[2 * at.y + 1];
        Real shift[DIM], moments[MOMENTS], slope[3], agreement = splat(0.0f);
        FOR_EACH_AXIS(axis)
            shift[axis] = gather(shifts + axis * grid.size[0], at.x);
        UNROLLED_FOR(k, MOMENTS)
            moments[k] = splat(0.0f);
        for (int k = 0; k < count; ++k) {
            const ScanSample sample = samples[k];
            Real offset[DIM], edge[DIM], point[DIM];
            FOR_EACH_AXIS(axis) {
                offset[axis] = splat(sample.offset[axis]);
                edge[axis] = splat(sample.edge[axis]);
            }
            Index voxel = splatIndex(0);
            UNROLLED_FOR(j, DIM) {
                const int axis = DIM - 1 - j;
                point[axis] = applyRow(turn.m[axis], offset) + shift[axis];
                voxel = voxel * target.size[axis] + toIndex(point[axis] + 0.5f);
            }
            const Mask inside = isInside(target, point);
            const Bits word = inside ? gather(words, inside ? min(voxel, (int)voxelCount(target) - 1) : 0) : 0U;
            const Real value = toReal(asIndex(word & 255U)) * (1.0f / 255.0f);
            addMoments(splat(sample.value), value, value > 0.0f ? splat(1.0f) : 0.0f, moments);
            Real along = splat(0.0f), length = splat(0.0f);
            FOR_EACH_AXIS(axis) {
                const Real component = toReal(asIndex(word << (16 - 8 * axis)) >> 24);
                along += component * applyRow(edgeTurn.m[axis], edge);
                length += component * component;
            }
            // Unrelated directions have a mean squared cosine of 1 / DIM.
            agreement += along * along - length * dotProduct(edge, edge) * (1.0f / DIM);
        }
        // Edges tell any contrasts apart, and correlation reaches further. Evidence grows with the root of the number
        // of samples that overlap.
        const Real overlap = moments[MOMENT_1] / (float)count;
        const Real edges = agreement / (127.0f * 127.0f * fmax(moments[MOMENT_1], 1.0f));
        store(scores, at, (3.0f * edges + squaredCorrelation(moments, 1e-3f, slope)) * sqrt(overlap));
    }
}
