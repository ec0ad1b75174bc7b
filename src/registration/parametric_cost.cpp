#include "registration/parametric_cost.hpp"

namespace cv::oclreg::detail {
namespace {

std::vector<float> weightsOf(const ParametricLevel& level) {
    std::vector<float> weights;
    weights.reserve(level.terms.size());
    for (const CostTerm& term : level.terms)
        weights.push_back(static_cast<float>(term.weight));
    return weights;
}

} // namespace

ParametricCost::ParametricCost(const ParametricStage& stage, const ParametricLevel& level)
    : engine_(stage.scene.engine), descent_(engine_, {stage.motion.rates().begin(), stage.motion.rates().end()},
                                            weightsOf(level), level.relativeWeights) {
    for (const CostTerm& term : level.terms)
        terms_.emplace_back(stage.scene, term, stage.fixed[term.fixedInput], stage.moving[term.movingInput]);
}

Buffer ParametricCost::upload(const std::vector<double>& parameters) const {
    return engine_.upload(std::vector<float>(parameters.begin(), parameters.end()));
}

void ParametricCost::step(const Buffer& parameters, int number, const GainSchedule& gain, bool first) {
    for (size_t k = 0; k < terms_.size(); ++k)
        terms_[k].evaluate(parameters, number, descent_.outlet(static_cast<int>(k)));
    descent_.step(parameters, gain, first);
}

Evaluation ParametricCost::evaluate(const std::vector<double>& parameters, int number) {
    GainSchedule still;
    still.scale = 0;
    step(upload(parameters), number, still, true);
    JournalEntry entry = read().back();
    lastShortage_ = shortageIn(entry);
    if (!lastShortage_.empty())
        entry.record.cost = HUGE_VAL;
    return {entry.record, descent_.gradient()};
}

std::string ParametricCost::shortageIn(const JournalEntry& entry) const {
    for (size_t k = 0; k < terms_.size(); ++k)
        if (entry.counts[k] < terms_[k].leastCount())
            return format("too many samples map outside the moving image or its mask: %.0f of %d are left",
                          entry.counts[k], terms_[k].count());
    return {};
}

} // namespace cv::oclreg::detail
