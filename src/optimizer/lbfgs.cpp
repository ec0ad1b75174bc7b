#include "optimizer/lbfgs.hpp"

#include <algorithm>
#include <numeric>

namespace cv::oclreg::detail {
namespace {

using Vector = Lbfgs::Vector;

constexpr double SUFFICIENT_DECREASE = 1e-4;

double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double length(const Vector& a) {
    return std::sqrt(dot(a, a));
}

void scale(Vector& a, double factor) {
    for (double& value : a)
        value *= factor;
}

void addScaled(Vector& a, double factor, const Vector& b) {
    for (size_t k = 0; k < a.size(); ++k)
        a[k] += factor * b[k];
}

} // namespace

Vector newtonAscent(const std::deque<Secant>& history, const Vector& gradient, double fallbackLength) {
    // The two-loop recursion (Nocedal and Wright, algorithm 7.4).
    Vector step = gradient;
    Vector shares(history.size());
    for (size_t k = history.size(); k-- > 0;) {
        shares[k] = dot(history[k].step, step) / history[k].curvature;
        addScaled(step, -shares[k], history[k].change);
    }
    scale(step, history.empty() ? fallbackLength / length(gradient)
                                : history.back().curvature / dot(history.back().change, history.back().change));
    for (size_t k = 0; k < history.size(); ++k)
        addScaled(step, shares[k] - dot(history[k].change, step) / history[k].curvature, history[k].step);
    return step;
}

bool Lbfgs::report(double cost, const Vector& gradient) {
    const bool first = step_.empty();
    const double slope = first ? 0 : dot(gradient_, step_);
    if (!first && !(cost <= cost_ + SUFFICIENT_DECREASE * slope)) {
        // The minimum of the parabola through both costs, with the slope at the start.
        const double share = -0.5 * slope / (cost - cost_ - slope);
        scale(step_, share > 0.1 ? std::min(share, 0.5) : 0.1);
        converged_ = length(step_) < settings_.shortestStep;
        return false;
    }
    if (!first) {
        Vector change = gradient;
        addScaled(change, -1, gradient_);
        const double curvature = dot(step_, change);
        if (curvature > 1e-3 * length(step_) * length(change))
            history_.push_back({step_, change, curvature});
        else
            history_.clear();
        if (history_.size() > settings_.memory)
            history_.pop_front();
    }
    cost_ = cost;
    gradient_ = gradient;
    chooseStep(first ? settings_.firstStep : 2 * length(step_));
    return true;
}

void Lbfgs::chooseStep(double fallbackLength) {
    step_ = newtonAscent(history_, gradient_, fallbackLength);
    const double proposed = length(step_);
    scale(step_, -std::min(1.0, settings_.longestStep / proposed));
    // One short step may only mean a narrow valley.
    shortSteps_ = proposed < settings_.shortestStep ? shortSteps_ + 1 : 0;
    converged_ = shortSteps_ >= 2 || !(proposed > 0 && std::isfinite(proposed));
}

} // namespace cv::oclreg::detail
