#include "registration/intensity_range.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

constexpr size_t FEWEST_SAMPLES = 200;

double percentile(std::vector<float>& values, double share) {
    const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

Vec2d robustRange(std::vector<float>& values) {
    return {percentile(values, 0.01), percentile(values, 0.995)};
}

/// Padding such as -9999 would squeeze all else into a sliver. It moves to just beyond the rest, and so stays an
/// outline.
Vec2d withoutPadding(const std::vector<float>& values, const Vec2d& range) {
    std::vector<float> rest;
    std::copy_if(values.begin(), values.end(), std::back_inserter(rest),
                 [&](float value) { return value > range[0] && value < range[1]; });
    if (rest.size() < FEWEST_SAMPLES)
        return range;
    const Vec2d inner = robustRange(rest);
    const double width = inner[1] - inner[0];
    if (width == 0)
        return range;
    return {inner[0] - range[0] > 3 * width ? inner[0] - width / 4 : range[0],
            range[1] - inner[1] > 3 * width ? inner[1] + width / 4 : range[1]};
}

} // namespace

Vec2d contrastRange(const std::vector<Vec2f>& pairs, const Vec2d& whole) {
    if (pairs.size() < FEWEST_SAMPLES)
        return whole;
    std::vector<float> values, steps;
    for (const Vec2f& pair : pairs) {
        values.push_back(pair[0]);
        steps.push_back(std::abs(pair[1] - pair[0]));
    }
    const Vec2d range = robustRange(values);
    const double width = range[1] - range[0], quartiles = percentile(values, 0.75) - percentile(values, 0.25);
    // Between the percentiles of a sparse image, such as one of beads, lies only flat background or white noise, whose
    // median step is 0.7 of its interquartile range.
    const bool flat = quartiles == 0 && width <= 1e-3 * (whole[1] - whole[0]);
    const bool noise = percentile(steps, 0.5) > 0.5 * quartiles && width < 6 * quartiles;
    return flat || noise ? whole : withoutPadding(values, range);
}

} // namespace cv::oclreg::detail
