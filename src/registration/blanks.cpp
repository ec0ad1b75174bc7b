#include "registration/blanks.hpp"

#include "registration/blanks.cl.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {
namespace {

// Two outlines that differ in shape leave a little unmatched, and about as much on each side.
constexpr double LEAST_UNMATCHED = 0.1;
constexpr double LEAST_IMBALANCE = 4;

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

} // namespace

void leaveOutBlanks(Job& job, const Matx44d& pose) {
    const Engine& engine = job.engine;
    const Level& level = job.levels[std::max(job.coarseLevel - 2, 0)];
    const double ofFixed = unmatchedShare(engine, job.sketch, level.fixed, level.moving, pose);
    const double ofMoving = unmatchedShare(engine, job.movingSketch, level.moving, level.fixed, pose.inv());
    if (std::max(ofFixed, ofMoving) < std::max(LEAST_UNMATCHED, LEAST_IMBALANCE * std::min(ofFixed, ofMoving)))
        return;

    Level finest = job.levels[0];
    Scan& erased = ofFixed > ofMoving ? finest.moving : finest.fixed;
    const Buffer weights = engine.allocate(erased.geometry.total());
    engine.map({programs::blanks, "leaveOutFlat", erased.dims()}, erased.grid(), erased.values, erased.weights,
               weights);
    erased.weights = weights;
    job.levels = Levels(engine, finest.fixed, finest.moving);
}

} // namespace cv::oclreg::detail
