#include "registration/blanks.hpp"

#include "registration/blanks.cl.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {
namespace {

// Two outlines that differ in shape leave a little unmatched: slices of two brains, up to 0.05 and 0.03.
constexpr double LEAST_UNMATCHED = 0.1;
constexpr double LEAST_ON_BOTH_SIDES = 0.05;

/// The share of the detail of `own` that is texture, and lies where `other` is flat.
double unmatchedShare(const Engine& engine, const Sketch& sketch, const Scan& own, const Scan& other,
                      const Matx44d& pose) {
    constexpr int count = 4096;
    const std::vector<float> planes = coordinatePlanes(own.geometry.worldToIndex(), sketch.draw(count), own.dims());
    const std::vector<double> sums = engine.reduce(
        {programs::blanks, "sumUnmatchedTexture", own.dims()}, gridOfList(count), 2, engine.upload(planes), own.values,
        own.weights, own.grid(), other.values, other.weights, other.grid(),
        toLinearMap(other.geometry.worldToIndex() * pose * own.geometry.indexToWorld()), 2 * own.dims() + 1);
    return sums[1] / std::max(sums[0], 1e-20);
}

void leaveOutFlat(const Engine& engine, Scan& erased) {
    const Buffer weights = engine.allocate(erased.geometry.total());
    engine.map({programs::blanks, "leaveOutFlat", erased.dims()}, erased.grid(), erased.values, erased.weights,
               weights);
    erased.weights = weights;
}

} // namespace

void leaveOutBlanks(Job& job, const Matx44d& pose) {
    const Engine& engine = job.engine;
    const Level& level = job.levels[std::max(job.coarseLevel - 2, 0)];
    const double ofFixed = unmatchedShare(engine, job.sketch, level.fixed, level.moving, pose);
    const double ofMoving = unmatchedShare(engine, job.movingSketch, level.moving, level.fixed, pose.inv());
    const bool both = std::min(ofFixed, ofMoving) >= LEAST_ON_BOTH_SIDES;
    const bool movingIsErased = both || ofFixed >= LEAST_UNMATCHED, fixedIsErased = both || ofMoving >= LEAST_UNMATCHED;
    if (!movingIsErased && !fixedIsErased)
        return;

    Level finest = job.levels[0];
    if (movingIsErased)
        leaveOutFlat(engine, finest.moving);
    if (fixedIsErased)
        leaveOutFlat(engine, finest.fixed);
    job.levels = Levels(engine, finest.fixed, finest.moving);
}

} // namespace cv::oclreg::detail
