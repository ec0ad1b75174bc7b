#include "optimizer/host_descent.hpp"

#include "optimizer/lbfgs.hpp"
#include "optimizer/line_search.hpp"

namespace cv::oclreg::detail {
namespace {

using Values = std::vector<double>;

double inner(const Values& a, const Values& b) {
    return Mat(a).dot(Mat(b));
}

Values shifted(const Values& point, double factor, const Values& direction) {
    Values sum;
    scaleAdd(direction, factor, point, sum);
    return sum;
}

Evaluation evaluateOrThrow(const HostProblem& problem, const Values& point, int iteration) {
    Evaluation here = problem.evaluate(point, iteration);
    if (!here.shortage.empty())
        CV_Error(Error::StsNoConv, here.shortage);
    return here;
}

/// As in ITK, the length is that of the step in the parameters themselves.
LevelRecord::End regularSteps(const StepRule& rule, const HostProblem& problem, Values point, double& cost) {
    double length = rule.firstStep;
    Values previous;
    for (int iteration = 0; iteration < rule.iterations; ++iteration) {
        Evaluation here = evaluateOrThrow(problem, point, iteration);
        cost = here.record.cost;
        Values direction, unscaled;
        multiply(here.gradient, problem.rates, direction);
        divide(here.gradient, problem.rates, unscaled);
        here.record.gradientNorm = norm(unscaled);
        if (!(norm(direction) > rule.leastGradient))
            return LevelRecord::End::SmallGradient;
        if (!previous.empty() && inner(previous, direction) < 0)
            length *= rule.relaxation;
        if (length < rule.shortestStep)
            return LevelRecord::End::ShortStep;
        here.record.step = length;
        point = shifted(point, -length / norm(direction), here.gradient);
        problem.report(here.record, point);
        previous = direction;
    }
    return LevelRecord::End::Iterations;
}

/// The share of the last direction in the next. It is not finite without curvature.
double conjugacyOf(StepRule::Conjugacy formula, const Values& before, const Values& now, const Values& direction) {
    using Formula = StepRule::Conjugacy;
    const Values change = shifted(now, -1, before);
    const double square = inner(now, now), turn = inner(now, change);
    const double curvature = inner(direction, change) > 0 ? inner(direction, change) : NAN;
    switch (formula) {
    case Formula::FletcherReeves: return square / inner(before, before);
    case Formula::PolakRibiere: return turn / inner(before, before);
    case Formula::DaiYuan: return square / curvature;
    case Formula::HestenesStiefel: return turn / curvature;
    case Formula::Hybrid: return std::clamp(turn, 0.0, square) / curvature;
    default: return 0;
    }
}

/// L-BFGS or conjugate gradients.
class LineDescent {
public:
    LineDescent(const StepRule& rule, const HostProblem& problem, Values start)
        : rule_(rule), problem_(problem), conjugate_(rule.kind == StepRule::Kind::ConjugateGradient),
          point_(std::move(start)), here_(evaluateOrThrow(problem, point_, 0)), direction_(point_.size()) {}

    double cost() const { return here_.record.cost; }

    LevelRecord::End run() {
        using End = LevelRecord::End;
        constexpr int mostStalls = 10;
        IterationRecord last;
        for (int iteration = 0, stalls = 0; iteration < rule_.iterations; ++iteration) {
            if (iteration > 0 && rule_.renewSamples)
                here_ = evaluateOrThrow(problem_, point_, iteration);
            if (!(here_.record.gradientNorm > rule_.leastGradient * std::max(norm(point_), 1.0)))
                return End::SmallGradient;
            if (iteration > 0 && rule_.requireWolfe && last.line.end != LineRecord::End::Wolfe)
                return End::Wolfe;
            if (iteration > 0 && !(last.step * last.line.directionNorm > rule_.shortestStep))
                return End::ShortStep;
            if (!chooseDirection())
                return End::Curvature;
            const double before = cost();
            search(iteration, conjugate_ && iteration > 0 ? last.step : rule_.firstStep);
            last = here_.record;
            const double size = (std::abs(cost()) + std::abs(before)) / 2;
            stalls = conjugate_ && std::abs(cost() - before) <= rule_.leastChange * size ? stalls + 1 : 0;
            if (stalls > mostStalls)
                return End::SmallChange;
        }
        return End::Iterations;
    }

private:
    bool chooseDirection() {
        if (conjugate_) {
            const double share =
                before_.empty() ? 0 : conjugacyOf(rule_.conjugacy, before_, here_.gradient, direction_);
            addWeighted(direction_, share, here_.gradient, -1, 0, direction_);
            return std::isfinite(share);
        }
        multiply(newtonAscent(history_, here_.gradient, 1), Values(point_.size(), -1), direction_);
        return history_.empty() || history_.back().curvature > 0;
    }

    void search(int iteration, double first) {
        const auto report = [&](IterationRecord record) {
            record.line.number = iteration;
            if (rule_.recordTrials || record.line.end != LineRecord::End::NotYet)
                problem_.report(record, shifted(point_, record.step, direction_));
        };
        const auto along = [&](double step) { return problem_.evaluate(shifted(point_, step, direction_), iteration); };
        before_ = here_.gradient;
        here_ = searchLine(rule_, {direction_, along, report}, here_, first);
        report(here_.record);
        point_ = shifted(point_, here_.record.step, direction_);
        if (conjugate_)
            return;
        const Values step = shifted(Values(point_.size()), here_.record.step, direction_);
        const Values change = shifted(here_.gradient, -1, before_);
        history_.push_back({step, change, inner(step, change)});
        if (history_.size() > static_cast<size_t>(rule_.memory))
            history_.pop_front();
    }

    const StepRule& rule_;
    const HostProblem& problem_;
    bool conjugate_;
    Values point_;
    Evaluation here_;
    Values direction_;
    Values before_; ///< The gradient at the start of the last search.
    std::deque<Secant> history_;
};

} // namespace

void descendOnHost(const StepRule& rule, const HostProblem& problem, const std::vector<double>& start,
                   LevelRecord& level) {
    if (rule.kind == StepRule::Kind::RegularStep) {
        level.end = regularSteps(rule, problem, start, level.cost);
        return;
    }
    LineDescent descent(rule, problem, start);
    level.end = descent.run();
    level.cost = descent.cost();
}

} // namespace cv::oclreg::detail
