// The step rules that decide on the host, from one cost and gradient at a time.
#pragma once

#include "opencv2/oclreg/parametric.hpp"

namespace cv::oclreg::detail {

struct Evaluation {
    IterationRecord record;
    std::vector<double> gradient;
};

/// Points are parameters divided by their `rates`.
struct HostProblem {
    std::vector<double> rates;
    /// The cost at a point, on the samples of an iteration. It is infinite where too few of them overlap.
    std::function<Evaluation(const std::vector<double>& point, int iteration)> evaluate;
    /// Takes the record before a step, and the point after it.
    std::function<void(const IterationRecord&, const std::vector<double>& point)> report;
};

/// Runs any rule but the stochastic one.
void descendOnHost(const StepRule& rule, const HostProblem& problem, const std::vector<double>& start);

} // namespace cv::oclreg::detail
