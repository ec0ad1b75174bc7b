#include "registration/dense_level.hpp"

#include "optimizer/field_descent.hpp"
#include "registration/discrete_search.hpp"
#include "registration/folds.hpp"
#include "registration/landmark_pull.hpp"

namespace cv::oclreg::detail {
namespace {

/// Flat background exerts no force, so the fixed image is cut down to its detail. Landmarks may lie anywhere.
Level croppedLevel(Job& job, int index) {
    Level level = job.levels[index];
    const Geometry part = job.sketch.detailedPart(level.fixed.geometry);
    if (part.size != level.fixed.geometry.size && job.options.fixedLandmarks.empty())
        level.fixed = resampleScan(job.engine, level.fixed, Matx44d::eye(), part);
    return level;
}

double mindShare(const Job& job, const Level& level, int index, bool isJudge) {
    if (job.options.metric != Metric::Auto)
        return job.options.metric == Metric::Mind ? 1 : 0;
    // On a large finest level, MIND would double the time and add little.
    const bool tooCostly =
        index == 0 && static_cast<double>(level.fixed.geometry.total()) > job.choose(3e5, 3e6, HUGE_VAL);
    return isJudge || tooCostly ? 0 : 5;
}

/// How to descend at a stiffness.
struct Manner {
    double rate;      ///< The first step, in level spacings.
    double fieldBlur; ///< In node spacings.
    double mindGain;
};

/// Coarse nodes are stiff already, and need less blur. They suit two views of one object, whose fine texture MIND
/// follows well; between two objects that texture misleads.
Manner mannerFor(double stiffness) {
    if (stiffness <= 0)
        return {0.7, 0.5 * std::exp2(stiffness / 4), 0.25};
    return {0.5, stiffness <= 1 ? 0.42 : 0.33, 1.5};
}

} // namespace

DenseLevel::DenseLevel(Job& job, const DeformationModel& model, const Matx44d& pose, int index, bool isJudge)
    : job_(job), model_(model), pose_(pose), level_(croppedLevel(job, index)),
      metric_(job.engine, level_, pose, job.metric(), mindShare(job, level_, index, isJudge)) {}

double DenseLevel::cost(const Field& nodes) const {
    return metric_.cost(model_.evaluate(nodes, level_.fixed.geometry).planes);
}

Field DenseLevel::descend(const Field& start, double stiffness, int iterations,
                          const std::function<bool()>& proceed) const {
    const Engine& engine = job_.engine;
    const Geometry& voxels = level_.fixed.geometry;
    const double unit = level_.spacing * std::exp2(std::max(stiffness, 0.0));
    Field field = refined(engine, start, model_.nodesFor(voxels, unit));
    const Manner manner = mannerFor(stiffness);
    FieldDescent descent(engine, field.grid, {voxelsPer(field.grid, unit), 1, manner.fieldBlur, !model_.cubic()});
    const LandmarkPull landmarks(engine, job_.options, pose_, field.grid, unit);
    // MIND costs as much as all the rest, so large levels take it twice as strongly on every other iteration, and
    // leave it to Adam's momentum to even that out.
    const bool alternate = voxels.total() > 300000 && job_.options.metric == Metric::Auto;
    for (int iteration = 0; iteration < iterations && proceed(); ++iteration) {
        const FieldMetric metric = metric_.withMoreMind(manner.mindGain * (!alternate           ? 1
                                                                           : iteration % 2 == 0 ? 2
                                                                                                : 0));
        Field gradient =
            pooledGradient(engine, {voxels, metric.gradient(model_.evaluate(field, voxels).planes)}, field.grid);
        const double rate = manner.rate * (1 - 0.7 * iteration / iterations) * level_.spacing / unit;
        field.planes = descent.step(field.planes, std::move(gradient.planes), rate);
        landmarks.apply(field);
        if (iteration % 4 == 3)
            easeFolds(engine, field.grid, field.planes);
    }
    removeFolds(engine, field.grid, field.planes);
    return field;
}

Field DenseLevel::leap(const Field& start) const {
    Field field = searchDisplacements(job_.engine, level_, pose_, model_.evaluate(start, level_.fixed.geometry),
                                      job_.dims() == 2 ? 8 : 3);
    removeFolds(job_.engine, field.grid, field.planes);
    return field;
}

} // namespace cv::oclreg::detail
