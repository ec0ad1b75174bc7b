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
    const std::string shortage = shortageIn(entry);
    if (!shortage.empty())
        entry.record.cost = HUGE_VAL;
    return {entry.record, descent_.gradient(), shortage};
}

std::string ParametricCost::shortageIn(const JournalEntry& entry) const {
    for (size_t k = 0; k < terms_.size(); ++k)
        if (entry.counts[k] < terms_[k].leastCount())
            return format("too many samples map outside the moving image or its mask: %.0f of %d are left",
                          entry.counts[k], terms_[k].count());
    return {};
}

ExactTerms::ExactTerms(const ParametricStage& stage, const ParametricLevel& level) : interval_(level.exactInterval) {
    ParametricLevel exact;
    exact.terms.clear();
    for (CostTerm term : level.terms) {
        shown_.push_back(term.exactStride != Vec3i());
        term.sampling.kind = PointSampling::Kind::Lattice;
        for (int axis = 0; axis < 3; ++axis)
            term.sampling.stride[axis] = std::max(term.exactStride[axis], 1);
        if (shown_.back())
            exact.terms.push_back(term);
    }
    if (!exact.terms.empty())
        cost_.emplace(stage, exact);
}

std::vector<double> ExactTerms::at(const std::vector<double>& parameters, size_t iteration) {
    if (!cost_ || iteration % interval_ != 0)
        return {};
    std::vector<double> terms = cost_->evaluate(parameters, 0).record.terms;
    for (auto shown = shown_.begin(); shown != shown_.end(); ++shown)
        if (!*shown)
            terms.insert(terms.begin() + (shown - shown_.begin()), 0);
    return terms;
}

} // namespace cv::oclreg::detail
