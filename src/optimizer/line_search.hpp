// The search for a step that meets the strong Wolfe conditions, after More and Thuente (1994).
#pragma once

#include "optimizer/host_descent.hpp"

namespace cv::oclreg::detail {

struct Line {
    std::vector<double> direction;
    std::function<Evaluation(double step)> evaluate;
    /// Hears of the start and of each trial.
    std::function<void(IterationRecord)> report;
};

/// Tries `step` first. The record of the result has its step, and how the search ended.
Evaluation searchLine(const StepRule& rule, const Line& line, Evaluation start, double step);

} // namespace cv::oclreg::detail
