#include "optimizer/stochastic_descent.hpp"

#include "optimizer/stochastic_descent.cl.hpp"

#include <numeric>

namespace cv::oclreg::detail {

#include "optimizer/stochastic_descent.h"

StochasticDescent::StochasticDescent(const Engine& engine, const std::vector<float>& rates,
                                     const std::vector<float>& weights, bool relative)
    : engine_(engine), parameters_(static_cast<int>(rates.size())), terms_(static_cast<int>(weights.size())),
      parts_(engine.parts(gridOfList(parameters_))),
      width_(JOURNAL_HEAD + terms_ * JOURNAL_TERM + parts_ * (GRADIENT_SUMS + terms_)), relative_(relative),
      rates_(engine.upload(rates)), weights_(engine.upload(weights)),
      gradients_(engine.allocate(rates.size() * terms_)), last_(engine.allocate(rates.size())),
      journal_(engine.zeros(static_cast<size_t>(width_) * (MOST_UNREAD + 1))) {}

std::future<void> StochasticDescent::compileAhead(const Engine& engine) {
    return engine.compileAhead(programs::stochastic_descent, 2);
}

TermOutlet StochasticDescent::outlet(int term) const {
    const int row = (firstUnread_ + unread_) * width_;
    return {gradients_, journal_, term, row + JOURNAL_HEAD + term * JOURNAL_TERM,
            row + width_ - (terms_ - term) * parts_};
}

void StochasticDescent::step(const Buffer& parameters, const GainSchedule& gain, bool first) {
    CV_Assert(unread_ < MOST_UNREAD);
    const Vec<float, 7> g = Vec<double, 7>(gain.scale, gain.delay, gain.decay, gain.startTime, gain.sigmoidLow,
                                           gain.sigmoidHigh, gain.sigmoidWidth);
    const int row = (firstUnread_ + unread_++) * width_;
    engine_.run(Schedule::Reduce, {programs::stochastic_descent, "descend", 2}, gridOfList(parameters_), journal_,
                Journal{terms_, relative_ ? 1 : 0, parts_, row, first ? -1 : previousRow_},
                Gain{g[0], g[1], g[2], g[3], g[4], g[5], g[6], gain.adaptive ? 1 : 0}, gradients_, weights_, rates_,
                last_, parameters);
    previousRow_ = row;
}

std::vector<JournalEntry> StochasticDescent::read() {
    const std::vector<float> journal =
        engine_.download<float>(journal_, static_cast<size_t>(firstUnread_ + unread_) * width_);
    std::vector<JournalEntry> entries(unread_);
    const float* row = journal.data() + static_cast<size_t>(firstUnread_) * width_;
    for (auto& [record, counts] : entries) {
        record.time = row[JOURNAL_TIME];
        record.step = row[JOURNAL_GAIN];
        row += JOURNAL_HEAD;
        for (int term = 0; term < terms_; ++term, row += JOURNAL_TERM) {
            record.terms.push_back(row[JOURNAL_COST]);
            record.cost += row[JOURNAL_WEIGHT] * record.terms.back();
            counts.push_back(row[JOURNAL_COUNT]);
        }
        for (int part = 0; part < parts_; ++part, row += GRADIENT_SUMS)
            record.gradientNorm += row[GRADIENT_SQUARE];
        record.gradientNorm = std::sqrt(record.gradientNorm);
        for (int term = 0; term < terms_; ++term, row += parts_)
            record.termGradients.push_back(std::sqrt(std::accumulate(row, row + parts_, 0.0)));
    }
    // The next step reads the last row, and so must not write there.
    firstUnread_ = previousRow_ == 0 ? 1 : 0;
    unread_ = 0;
    return entries;
}

std::vector<double> StochasticDescent::gradient() const {
    const std::vector<float> values = engine_.download<float>(last_, parameters_);
    return {values.begin(), values.end()};
}

} // namespace cv::oclreg::detail
