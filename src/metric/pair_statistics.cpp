#include "metric/pair_statistics.hpp"

#include "metric/pair_statistics.cl.hpp"

namespace cv::oclreg::detail {

#include "metric/correlation.h"
#include "metric/pair_statistics.h"

namespace {

/// -sum p ln(p / (p_f p_m)). The fixed marginal does not move, so the slope for a bin is -ln(p / p_m).
PairStatistics mutualInformation(const Engine& engine, const Buffer& fixed, const Buffer& warped, const Buffer& weights,
                                 int count) {
    constexpr int mostPairs = 0x7fffffff / HISTOGRAM_UNIT, cells = BINS * BINS;
    const int runs = (count - 1) / mostPairs + 1;
    const size_t size = static_cast<size_t>(runs) * cells;
    const Buffer histograms = engine.zeros(size);
    engine.scatter({programs::pair_statistics, "countPairs", 2}, gridOfList(std::min(count, mostPairs), runs), fixed,
                   warped, weights, count, histograms);
    const std::vector<unsigned> counts = engine.download<unsigned>(histograms, size);

    std::vector<double> joint(cells), ofFixed(BINS), ofMoving(BINS);
    double total = 0;
    for (size_t k = 0; k < size; ++k) {
        joint[k % cells] += counts[k];
        ofFixed[k % cells / BINS] += counts[k];
        ofMoving[k % BINS] += counts[k];
        total += counts[k];
    }
    double cost = 0;
    std::vector<float> slopes(cells);
    for (int k = 0; k < cells; ++k) {
        const double conditional = std::log((joint[k] + 0.5) / (ofMoving[k % BINS] + 0.5 * BINS));
        slopes[k] = static_cast<float>(-conditional);
        if (joint[k] > 0)
            cost -= joint[k] / total * (conditional - std::log(ofFixed[k / BINS] / total));
    }
    return {cost, total / HISTOGRAM_UNIT, engine.upload(slopes), 1};
}

} // namespace

PairStatistics measurePairs(const Engine& engine, Metric metric, const Buffer& fixed, const Buffer& warped,
                            const Buffer& weights, int count) {
    if (metric == Metric::MutualInformation)
        return mutualInformation(engine, fixed, warped, weights, count);

    std::vector<double> mean =
        engine.reduce({programs::pair_statistics, "sumMoments", 2}, gridOfList(count), MOMENTS, fixed, warped, weights);
    const double weight = mean[MOMENT_1];
    for (double& moment : mean)
        moment /= std::max(weight, 1e-6);
    if (metric == Metric::MeanSquares)
        return {mean[MOMENT_FF] - 2 * mean[MOMENT_FM] + mean[MOMENT_MM], weight,
                engine.upload(std::vector<float>{-2, 2, 0}), 0};

    // The signed correlation, unlike the squared one of windows.
    const double f = mean[MOMENT_F], m = mean[MOMENT_M];
    const double varianceM = std::max(mean[MOMENT_MM] - m * m, 1e-10);
    const double scale = 1 / std::sqrt(std::max(mean[MOMENT_FF] - f * f, 1e-10) * varianceM);
    const double correlation = (mean[MOMENT_FM] - f * m) * scale, gain = correlation / varianceM;
    const Vec3f slopes = Vec3d(-scale, gain, scale * f - gain * m);
    return {-correlation, weight, engine.upload(std::vector<float>(slopes.val, slopes.val + 3)), 0};
}

} // namespace cv::oclreg::detail
