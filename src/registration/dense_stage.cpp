// The deformable stage: a displacement at every voxel, level by level.
#include "metric/field_metric.hpp"
#include "metric/tune.hpp"
#include "optimizer/field_descent.hpp"
#include "registration/discrete_search.hpp"
#include "registration/folds.hpp"
#include "registration/stages.hpp"

namespace cv::oclreg::detail {

Deformation fitField(Job& job, const Matx44d& pose, StageReport& report) {
    const Engine& engine = job.engine;
    int coarsest = 0;
    while (sortedSides(job.grid)[0] / (job.levels[0].spacing * (2 << coarsest)) >= tune("LONG", 20))
        ++coarsest;
    const int finest = std::min<int>(coarsest, job.dims() == 2 ? tune("FINEST", 1) : 0);
    std::vector<Level> levels;
    for (int index = 0; index <= coarsest; ++index) {
        Level level = job.levels[index];
        level.fixed = resampleScan(engine, level.fixed, Matx44d::eye(), job.sketch.detailedPart(level.fixed.geometry));
        levels.push_back(level);
    }
    Field field = zeroField(engine, levels[coarsest].fixed.geometry);
    double sigma = tune("SF", 0.5);
    for (int index = coarsest; index >= finest; --index) {
        const Level level = levels[index];
        field = refined(engine, field, level.fixed.geometry);
        const int rank = index - finest;
        const int iterations = rank == 0 && field.grid.total() > 1e6 ? tune("IT0", 15) : rank == 1 ? tune("IT1", 40) : tune("IT2", 40);
        const double mind = field.grid.total() > 3e6 ? 0 : tune("MIND", 5);
        const FieldMetric metric(engine, level, pose, Metric::LocalCorrelation, mind);
        auto descend = [&](Field field, double sigma) {
            Geometry nodes = level.fixed.geometry;
            const double stiff = tune("STIFF", 1), unit = level.spacing * stiff;
            nodes = coarsened(nodes, unit, 2);
            field = refined(engine, field, nodes);
            Level coarse{{nodes, {}, {}}, {}, unit};
            FieldDescent descent(engine, field.grid, {coarse.voxelsPerSpacing(), tune("SG", 1), sigma, true});
            for (int iteration = 0; iteration < iterations; ++iteration) {
                field.planes = descent.step(field.planes, pooledGradient(engine, {level.fixed.geometry, metric.gradient(refined(engine, field, level.fixed.geometry).planes)}, nodes).planes, tune("RATE", 0.5) / stiff * (1 - tune("DECAY", 0.7) * iteration / iterations));
                if (iteration % (int)tune("EASE", 4) == (int)tune("EASE", 4) - 1)
                    easeFolds(engine, field.grid, field.planes);
            }
            removeFolds(engine, field.grid, field.planes);
            return field;
        };
        if (index >= tune("VMIN", 1) && field.grid.total() < tune("TRY", 3e5)) {
            const Level& finer = levels[std::max<int>(index - tune("VL", 2), 0)];
            const FieldMetric judge(engine, finer, pose, Metric::LocalCorrelation, tune("VM", 0));
            auto score = [&](const Field& f) { return judge.cost(refined(engine, f, finer.fixed.geometry).planes); };
            Field best = field; double least = score(field);
            if (tune("V", 0)) printf("level %d: keep %.4f", index, least);
            std::vector<Field> starts = {field};
            if (tune("DISC", 0) > 0 && field.grid.total() < tune("DISC", 0)) {
                Field f = searchDisplacements(engine, level, pose, field, tune("DR", 4)); removeFolds(engine, f.grid, f.planes); starts.push_back(f);
            }
            for (auto& start : starts)
            for (double s : {0.5, 0.7, 1.0, 1.6}) {
                if (tune("ONE", 0)) { if (s > 0.5) break; s = sigma; }
                Field f = descend(start, s);
                const double c = score(f);
                if (tune("V", 0)) printf("  %.1f: %.4f", s, c);
                if (c < least) least = c, best = f, sigma = s;
            }
            if (tune("V", 0)) printf("\n");
            field = best;
        } else field = descend(field, sigma);
    }
    field = refined(engine, field, job.grid);
    const Jacobians jacobians = removeFolds(engine, field.grid, field.planes);
    return {Transform::field(exported(engine, field)), jacobians.range};
}

Deformation fitSpline(Job& job, const Matx44d& pose, StageReport& report) { return fitField(job, pose, report); }

} // namespace cv::oclreg::detail
