#include "metric/sampled_term.hpp"

#include "compute/entries.hpp"
#include "metric/sampled_bending.cl.hpp"
#include "metric/sampled_gradient.cl.hpp"
#include "metric/sampled_nodes.cl.hpp"
#include "metric/sampled_pairs.cl.hpp"
#include "metric/sampled_points.cl.hpp"

namespace cv::oclreg::detail {
namespace {

/// The bins cover the range and its margin, a thousandth of a bin more, and the reach of the window.
Binning binningOf(const ParzenWindow& window, const Vec2d& range) {
    const double margin = window.margin * (range[1] - range[0]), span = range[1] - range[0] + 2 * margin;
    const int padding = window.order / 2, inner = window.bins - 2 * padding - 1;
    const double slack = 0.001 * span / inner, width = std::max((span + 2 * slack) / inner, 1e-10);
    const Vec<float, 5> values =
        Vec<double, 5>(range[0], range[1], margin, range[0] - margin - slack - padding * width, 1 / width);
    return {values[0], values[1], values[2], values[3], values[4], window.bins, window.order};
}

Grid binsOf(const Comparison& how) {
    return {{how.moving.bins, how.fixed.bins, 1}, 1};
}

size_t paddedBins(const Comparison& how) {
    return static_cast<size_t>(how.fixed.bins) * how.moving.bins + 4;
}

int nodeOrderOf(const SampledSettings& settings) {
    return settings.model == MotionModel::BSpline ? settings.splineOrder : 0;
}

/// The derivatives of each component by which a term pulls on the nodes.
int bendPlanesOf(const CostTerm& term, const SampledSettings& settings, int dims) {
    return term.kind == CostTerm::Kind::BendingEnergy ? dims * (dims + (followsCurvedInitial(settings) ? 3 : 1)) / 2
                                                      : 0;
}

} // namespace

std::vector<std::future<void>> compileTermsAhead(const Engine& engine, const SampledSettings& settings,
                                                 const std::vector<CostTerm>& terms, int dims) {
    std::vector<std::future<void>> builds;
    for (const Program* program : {&programs::sampled_points, &programs::sampled_pairs, &programs::sampled_gradient})
        builds.push_back(engine.compileAhead(*program, dims));
    const Variant order{"order", nodeOrderOf(settings)}, curved{"curved", followsCurvedInitial(settings) ? 1 : 0};
    if (order.value == 0)
        return builds;
    for (const CostTerm& term : terms) {
        const Variant derivatives{"derivatives", bendPlanesOf(term, settings, dims)};
        builds.push_back(engine.compileAhead(programs::sampled_nodes, dims, {order, derivatives}));
        if (derivatives.value > 0)
            builds.push_back(engine.compileAhead(programs::sampled_bending, dims, {order, curved}));
    }
    return builds;
}

SampledTerm::SampledTerm(const SampledScene& scene, const CostTerm& term, SampledImage& fixed, SampledImage& moving)
    : scene_(scene), term_(term), source_(scene, term, fixed), grid_(source_.grid()), dims_(fixed.original().dims),
      entries_(grid_.size[0] * grid_.batch), parts_(scene.engine.parts(grid_)) {
    const Engine& engine = scene.engine;
    const SampledSettings& settings = scene.settings;
    const Matx44d toWorld = shiftBy(scene.centre);
    motion_ = {static_cast<int>(settings.model), placementOf(scene.nodes, toWorld, settings.splineOrder)};
    mask_ = engine.input(moving.mask().bytes());
    maskPlace_ = placementOf(moving.mask().bytes().geometry(), toWorld);
    samples_ = engine.allocate(static_cast<size_t>(entries_) * source_.planes());
    pairSums_ = engine.allocate(static_cast<size_t>(parts_) * PAIR_SUMS);
    pullSums_ = engine.allocate(static_cast<size_t>(parts_) * PULL_SUMS);
    comparison_.kind = static_cast<int>(term.kind);
    comparison_.factor = 1;
    comparison_.leastCount =
        term.kind == CostTerm::Kind::LandmarkDistance ? 0 : static_cast<float>(term.leastOverlap * count());
    if (comparesImages(term)) {
        moving_ = moving.coefficients(term.order);
        image_ = placementOf(moving.geometry(), toWorld, term.order);
        const Vec3d& scales = term.slopeScales;
        slopeToWorld_ = toLinearMap(Matx44d::diag({scales[0], scales[1], scales[2], 1}) *
                                    withoutShift(moving.geometry().worldToIndex()).t());
        prepareComparison(fixed, moving);
    }
    binSums_ = engine.zeros(static_cast<size_t>(binParts_) * BIN_SUMS);
    nodeOrder_ = nodeOrderOf(settings);
    if (nodeOrder_ == 0)
        return;
    if (term.kind == CostTerm::Kind::BendingEnergy)
        prepareBending();

    // A thread is worth its own copy of the sums if it has a point for every few dozen of them.
    const int threads = engine.onOpenCL()
                            ? 1
                            : std::clamp(cvFloor(32.0 * entries_ / scene.parameters), 1, std::max(getNumThreads(), 1));
    nodeRun_ = static_cast<int>(alignSize(divUp(entries_, threads), GROUP_ITEMS));
    nodeCopies_ = divUp(entries_, nodeRun_);
    nodeSums_ = engine.zeros(static_cast<size_t>(nodeCopies_) * scene.parameters);
}

void SampledTerm::prepareBending() {
    const SampledSettings& settings = scene_.settings;
    const bool turned = !settings.addToInitial && settings.initial.isLinear();
    toNodes_ = toLinearMap(scene_.nodes.worldToIndex() * (turned ? settings.initial.matrix() : Matx44d::eye()));
    bendPlanes_ = bendPlanesOf(term_, settings, dims_);
    bends_ = scene_.engine.allocate(static_cast<size_t>(entries_) * dims_ * bendPlanes_);
}

void SampledTerm::prepareComparison(SampledImage& fixed, SampledImage& moving) {
    const Vec2d f = fixed.range(), m = moving.range();
    if (term_.kind == CostTerm::Kind::MeanSquares) {
        const double largest = std::max(f[1] - m[0], m[1] - f[0]);
        if (term_.scaleToRange && largest > 1e-10)
            comparison_.factor = static_cast<float>(100 / (largest * largest));
    } else if (term_.kind == CostTerm::Kind::Correlation) {
        comparison_.subtractMeans = term_.subtractMeans ? 1 : 0;
        middles_ = Vec2d(f[0] + f[1], m[0] + m[1]) * (0.5 * comparison_.subtractMeans);
    } else {
        comparison_.fixed = binningOf(term_.fixedWindow, f);
        comparison_.moving = binningOf(term_.movingWindow, m);
        binParts_ = scene_.engine.parts(binsOf(comparison_));
        logs_ = scene_.engine.zeros(2 * paddedBins(comparison_));
    }
}

void SampledTerm::weighHistogram() const {
    const Engine& engine = scene_.engine;
    const int copies = divUp(entries_, PAIRS_PER_TABLE);
    const Buffer tables = engine.zeros(copies * paddedBins(comparison_));
    scatterEntries(engine, {programs::sampled_pairs, "binSamples", dims_}, entries_, PAIRS_PER_TABLE, samples_,
                   comparison_, tables);
    engine.run(Schedule::Reduce, {programs::sampled_pairs, "weighBins", dims_}, binsOf(comparison_), binSums_, tables,
               copies, comparison_, pairSums_, parts_, logs_);
}

void SampledTerm::pull(const Buffer& parameters) const {
    if (const bool curved = !source_.derivatives().empty(); curved || !bends_.empty())
        scene_.engine.run(Schedule::Reduce, {programs::sampled_bending, "bendSamples", dims_}, grid_, pullSums_,
                          samples_, parameters, motion_, toNodes_, source_.derivatives(), pairSums_, parts_, bends_,
                          Variant{"order", nodeOrder_}, Variant{"curved", curved ? 1 : 0});
    else // This also serves the bending of a transform that cannot bend, where every m is 0.
        scene_.engine.run(Schedule::Reduce, {programs::sampled_pairs, "pullSamples", dims_}, grid_, pullSums_, samples_,
                          comparison_, pairSums_, parts_, logs_, binSums_, binParts_, middles_[0], middles_[1]);
}

void SampledTerm::evaluate(const Buffer& parameters, int number, const TermOutlet& outlet) {
    const Engine& engine = scene_.engine;
    source_.draw(samples_, number);
    if (scene_.landmarks != nullptr)
        scene_.landmarks->displace(samples_, entries_, parameters);
    engine.run(Schedule::Reduce, {programs::sampled_pairs, "warpSamples", dims_}, grid_, pairSums_, samples_,
               parameters, motion_, moving_, image_, slopeToWorld_, mask_, maskPlace_, measuresDistance(term_) ? 1 : 0,
               middles_[0], middles_[1]);
    if (!logs_.empty())
        weighHistogram();
    pull(parameters);
    if (!nodeSums_.empty())
        scatterEntries(engine, {programs::sampled_nodes, "spreadToNodes", dims_}, entries_, nodeRun_, samples_, bends_,
                       motion_.nodes, pullSums_, parts_, nodeSums_, Variant{"order", nodeOrder_},
                       Variant{"derivatives", bendPlanes_});
    if (scene_.landmarks != nullptr)
        scene_.landmarks->collect(samples_, entries_, outlet);
    engine.run(Schedule::Reduce, {programs::sampled_gradient, "collectGradient", dims_}, gridOfList(scene_.parameters),
               outlet.journal, outlet.squares, outlet.outcome, outlet.term, motion_.model, parameters, nodeSums_,
               nodeCopies_, pullSums_, parts_, outlet.gradients);
}

} // namespace cv::oclreg::detail
