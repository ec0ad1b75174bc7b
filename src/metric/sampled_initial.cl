// The first and second derivatives of the initial transform at sampled points.
#include "metric/sampled_abi.h"
#include "transform/chain.h"

/// Second derivatives are differences of Jacobians `step` away. Where one side changes far more than the other, it
/// lies beyond the edge of a spline or a field, and only the other counts.
KERNEL void differentiateSamples(GRID, IN(float) samples, float step, OUT(float) derivatives, CHAIN) {
    const Route route = ROUTE;
    FOR_EACH_VOXEL(at) {
        Trace traces[2 * DIM + 1];
        for (int probe = 0; probe <= 2 * DIM; ++probe) {
            Real point[DIM];
            FOR_EACH_AXIS(axis)
                point[axis] = load(PLANE(PLANE_TARGET + axis), at) + (probe == 2 * axis ? step : 0.0f) -
                              (probe == 2 * axis + 1 ? step : 0.0f);
            follow(&route, point, WITH_JACOBIAN, &traces[probe]);
        }
        FOR_EACH_AXIS(a) {
            Real ahead[DIM][DIM], behind[DIM][DIM], aheadSquare = splat(0.0f), behindSquare = splat(0.0f);
            FOR_EACH_AXIS(b)
                FOR_EACH_AXIS(k) {
                    ahead[b][k] = traces[2 * a].jacobian[b][k] - traces[2 * DIM].jacobian[b][k];
                    behind[b][k] = traces[2 * DIM].jacobian[b][k] - traces[2 * a + 1].jacobian[b][k];
                    aheadSquare += ahead[b][k] * ahead[b][k];
                    behindSquare += behind[b][k] * behind[b][k];
                }
            const Real share = aheadSquare > 4.0f * behindSquare   ? splat(0.0f)
                               : behindSquare > 4.0f * aheadSquare ? splat(1.0f)
                                                                   : splat(0.5f);
            FOR_EACH_AXIS(k) {
                store(PLANE_OF(derivatives, k * DERIVATIVES + SECONDS + a), at, traces[2 * DIM].jacobian[a][k]);
                UNROLLED_FOR(b, a + 1)
                    store(PLANE_OF(derivatives, k * DERIVATIVES + SECOND(a, b)), at,
                          (share * ahead[b][k] + (1.0f - share) * behind[b][k]) / step);
            }
        }
    }
}
