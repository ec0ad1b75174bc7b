// The cost of one level of registerParametric(): its terms, and the step that joins their gradients.
#pragma once

#include "metric/sampled_term.hpp"
#include "optimizer/host_descent.hpp"
#include "optimizer/stochastic_descent.hpp"
#include "registration/parametric_motion.hpp"

namespace cv::oclreg::detail {

/// All that a level works on.
struct ParametricStage {
    SampledScene scene;
    const ParametricMotion& motion;
    std::vector<SampledImage>& fixed;
    std::vector<SampledImage>& moving;
};

class ParametricCost {
public:
    ParametricCost(const ParametricStage& stage, const ParametricLevel& level);

    Buffer upload(const std::vector<double>& parameters) const;
    /// Takes a stochastic step on the set of points `number`, without waiting for it.
    void step(const Buffer& parameters, int number, const GainSchedule& gain, bool first);
    std::vector<JournalEntry> read() { return descent_.read(); }
    /// The gradient is by the scaled parameters.
    Evaluation evaluate(const std::vector<double>& parameters, int number);
    /// Says what is wrong if a term had too few points.
    std::string shortageIn(const JournalEntry& entry) const;

private:
    Engine engine_;
    std::vector<SampledTerm> terms_;
    StochasticDescent descent_;
};

/// The terms of a level that have an `exactStride`, on those lattices.
class ExactTerms {
public:
    ExactTerms(const ParametricStage& stage, const ParametricLevel& level);

    bool empty() const { return !cost_; }
    /// As IterationRecord::exactTerms.
    std::vector<double> at(const std::vector<double>& parameters, size_t iteration);

private:
    size_t interval_;
    std::vector<bool> shown_;
    std::optional<ParametricCost> cost_;
};

/// The level's gain, with what its estimate sets.
GainSchedule estimateGain(const ParametricStage& stage, const ParametricLevel& level);

} // namespace cv::oclreg::detail
