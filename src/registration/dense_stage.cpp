// The deformable stage: a displacement at every voxel, level by level.
#include "metric/field_metric.hpp"
#include "metric/tune.hpp"
#include "optimizer/field_descent.hpp"
#include "registration/fields.hpp"
#include "registration/folds.hpp"
#include "registration/stages.hpp"

namespace cv::oclreg::detail {

Deformation fitField(Job& job, const Matx44d& pose, StageReport& report) {
    const Engine& engine = job.engine;
    int coarsest = 0;
    while (sortedSides(job.grid)[0] / (job.levels[0].spacing * (2 << coarsest)) >= tune("LONG", 20))
        ++coarsest;
    const int finest = std::min<int>(coarsest, tune("FINEST", 0));
    Field field = zeroField(engine, job.levels[coarsest].fixed.geometry);
    for (int index = coarsest; index >= finest; --index) {
        const Level level = job.levels[index];
        job.levels.keepUpTo(index);
        field = refined(engine, field, level.fixed.geometry);
        engine.trim();
        const int rank = index - finest;
        const int iterations = rank == 0 ? tune("IT0", 15) : rank == 1 ? tune("IT1", 40) : tune("IT2", 40);
        const FieldMetric metric(engine, level, pose, Metric::LocalCorrelation, rank == 0 ? tune("MIND0", tune("MIND", 5)) : tune("MIND", 5));
        const Vec3d voxels = level.voxelsPerSpacing();
        FieldDescent descent(engine, field.grid, {voxels, gaussianTaps(voxels * tune("SG", 1), 2), gaussianTaps(voxels * (rank == 0 ? tune("SF0", tune("SF", 0.5)) : tune("SF", 0.5)), 2), true});
        report.initialCost = metric.cost(field.planes);
        for (int iteration = 0; iteration < iterations; ++iteration) {
            field.planes = descent.step(field.planes, metric.gradient(field.planes), tune("RATE", 0.5) * (1 - tune("DECAY", 0) * iteration / iterations));
            if (iteration % 4 == 3)
                easeFolds(engine, field.grid, field.planes);
        }
        removeFolds(engine, field.grid, field.planes);
        report.finalCost = metric.cost(field.planes);
        if (tune("V", 0)) printf("dense %d: %.4f -> %.4f\n", index, report.initialCost, report.finalCost);
    }
    field = refined(engine, field, job.grid);
    const Jacobians jacobians = removeFolds(engine, field.grid, field.planes);
    return {Transform::field(exported(engine, field)), jacobians.range};
}

Deformation fitSpline(Job& job, const Matx44d& pose, StageReport& report) { return fitField(job, pose, report); }

} // namespace cv::oclreg::detail
