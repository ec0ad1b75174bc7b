#include "metric/field_metric.hpp"

#include "metric/field_metric.cl.hpp"
#include "metric/pair_statistics.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {
namespace {

constexpr double WINDOW_SPACINGS = 5;
/// Just above what rounding leaves of a flat window's variance.
constexpr float NOISE_VARIANCE = 3e-6F;

} // namespace

FieldMetric::FieldMetric(const Engine& engine, const Level& level, const Matx44d& pose, Metric metric, double mindShare)
    : engine_(engine), level_(level), pose_(pose), metric_(metric), mindShare_(static_cast<float>(mindShare)),
      window_(boxTaps(WINDOW_SPACINGS * level.voxelsPerSpacing(), 2)) {
    if (mindShare > 0)
        mind_ = describePair(engine, level, pose);
}

Scan warpByField(const Engine& engine, const Level& level, const Matx44d& pose, const Buffer& field) {
    const Scan &fixed = level.fixed, &moving = level.moving;
    Scan warped{fixed.geometry, engine.allocate(fixed.geometry.total()), engine.allocate(fixed.geometry.total())};
    const LinearMap map = toLinearMap(moving.geometry.worldToIndex() * pose * fixed.geometry.indexToWorld());
    engine.map({programs::field_metric, "warpByField", fixed.dims()}, fixed.grid(), field, fixed.weights, moving.values,
               moving.weights, moving.grid(), map, warped.values, warped.weights);
    return warped;
}

Buffer FieldMetric::correlate(const Scan& warped, bool measure) const {
    const Scan& fixed = level_.fixed;
    Buffer result = engine_.allocate(fixed.geometry.total() * 3);
    engine_.separable({programs::field_metric, "correlateWindows", fixed.dims()}, fixed.grid(), fixed.values,
                      warped.values, warped.weights, window_, NOISE_VARIANCE, static_cast<int>(measure), result);
    return result;
}

void FieldMetric::addMind(const Buffer& field, const Scan& warped, bool measure, const Buffer& result) const {
    if (mindShare_ > 0)
        engine_.map({programs::field_metric, "addMind", level_.fixed.dims()}, level_.fixed.grid(), field, mind_.fixed,
                    mind_.moving, warped.weights, mindShare_, static_cast<int>(measure), result);
}

double FieldMetric::cost(const Buffer& field) const {
    const int count = static_cast<int>(level_.fixed.geometry.total());
    const Scan warped = warpByField(engine_, level_, pose_, field);
    const bool local = metric_ == Metric::LocalCorrelation;
    const Buffer costs = local ? correlate(warped, true) : engine_.zeros(count);
    addMind(field, warped, true, costs);
    const double mean = engine_.sum(costs, count) / std::max(engine_.sum(warped.weights, count), 1e-6);
    if (local || metric_ == Metric::Mind)
        return mean;
    return mean + measurePairs(engine_, metric_, level_.fixed.values, warped.values, warped.weights, count).cost;
}

Buffer FieldMetric::gradient(const Buffer& field) const {
    const Scan& fixed = level_.fixed;
    const size_t count = fixed.geometry.total();
    const Scan warped = warpByField(engine_, level_, pose_, field);
    Buffer gradient =
        metric_ == Metric::Mind ? engine_.zeros(count * fixed.dims()) : engine_.allocate(count * fixed.dims());
    if (metric_ == Metric::LocalCorrelation) {
        engine_.separable({programs::field_metric, "differentiateWindows", fixed.dims()}, fixed.grid(),
                          correlate(warped, false), window_, fixed.values, warped.values, warped.weights, gradient);
    } else if (metric_ != Metric::Mind) {
        const PairStatistics pairs =
            measurePairs(engine_, metric_, fixed.values, warped.values, warped.weights, static_cast<int>(count));
        engine_.map({programs::field_metric, "differentiateVoxels", fixed.dims()}, fixed.grid(), pairs.slopes,
                    pairs.binned, fixed.values, warped.values, warped.weights, gradient);
    }
    addMind(field, warped, false, gradient);
    return gradient;
}

} // namespace cv::oclreg::detail
