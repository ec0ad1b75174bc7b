// Limited-memory BFGS with a backtracking line search.
#pragma once

#include <deque>
#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg::detail {

struct Secant {
    std::vector<double> step;
    std::vector<double> change; ///< Of the gradient.
    double curvature;           ///< step . change
};

/// The inverse Hessian that `history` suggests, times `gradient`. Without a history it has the length `fallbackLength`.
std::vector<double> newtonAscent(const std::deque<Secant>& history, const std::vector<double>& gradient,
                                 double fallbackLength);

/// The caller evaluates, so many searches can advance together, and it applies the steps, so they can be composed.
/// Parameters should be scaled to move the image by like amounts.
class CV_EXPORTS Lbfgs {
public:
    using Vector = std::vector<double>;

    struct Settings {
        double firstStep = 1;
        double longestStep = 4;
        double shortestStep = 0.01; ///< It has converged when it would step less.
        size_t memory = 12;         ///< The steps that it remembers.
    };

    explicit Lbfgs(const Settings& settings) : settings_(settings) {}

    /// Takes the values at the start, and later at the best point plus step(). Returns whether that is the new best.
    bool report(double cost, const Vector& gradient);
    /// Starts on a similar function, with the curvature that it has learnt.
    void restart() {
        step_.clear();
        shortSteps_ = 0;
    }
    /// What to try next, from the best point.
    const Vector& step() const { return step_; }
    bool converged() const { return converged_; }
    double cost() const { return cost_; }

private:
    void chooseStep(double fallbackLength);

    Settings settings_;
    std::deque<Secant> history_;
    Vector gradient_, step_;
    double cost_ = 0;
    bool converged_ = false;
    int shortSteps_ = 0;
};

} // namespace cv::oclreg::detail
