// The step rules that decide on the host, from one cost and gradient at a time.
#pragma once

#include "opencv2/oclreg/optimizer.hpp"

#include <functional>
#include <string>

namespace cv::oclreg::detail {

struct Evaluation {
    IterationRecord record;
    std::vector<double> gradient;
    std::string shortage; ///< Says what is wrong if too few points overlap. The cost is then infinite.
};

/// Points are parameters divided by their `rates`.
struct HostProblem {
    std::vector<double> rates;
    /// The cost at a point, on the samples of an iteration.
    std::function<Evaluation(const std::vector<double>& point, int iteration)> evaluate;
    /// Takes the record of a step, and the point after it.
    std::function<void(const IterationRecord&, const std::vector<double>& point)> report;
};

/// Runs any rule but the stochastic one, and sets the `cost` and the `end` of `level`.
void descendOnHost(const StepRule& rule, const HostProblem& problem, const std::vector<double>& start,
                   LevelRecord& level);

} // namespace cv::oclreg::detail
