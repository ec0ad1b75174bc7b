#include "optimizer/host_descent.hpp"

#include "optimizer/lbfgs.hpp"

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

/// As in ITK, the length is that of the step in the parameters themselves.
void regularSteps(const StepRule& rule, const HostProblem& problem, Values point) {
    double length = rule.firstStep;
    Values previous;
    for (int iteration = 0; iteration < rule.iterations; ++iteration) {
        Evaluation here = problem.evaluate(point, iteration);
        Values direction;
        multiply(here.gradient, problem.rates, direction);
        here.record.gradientNorm = norm(direction);
        if (!previous.empty() && inner(previous, direction) < 0)
            length *= rule.relaxation;
        const bool done = !(here.record.gradientNorm > rule.leastGradient) || length < rule.shortestStep;
        here.record.step = done ? 0 : length;
        if (!done)
            point = shifted(point, -length / here.record.gradientNorm, here.gradient);
        problem.report(here.record, point);
        if (done)
            return;
        previous = direction;
    }
}

/// The search compares costs, so it keeps the first samples throughout.
void quasiNewtonSteps(const StepRule& rule, const HostProblem& problem, Values point) {
    Lbfgs::Settings settings;
    settings.firstStep = rule.firstStep;
    settings.longestStep = HUGE_VAL;
    settings.shortestStep = rule.shortestStep;
    settings.memory = rule.memory;
    Lbfgs search(settings);
    Evaluation here = problem.evaluate(point, 0);
    search.report(here.record.cost, here.gradient);
    for (int iteration = 0; iteration < rule.iterations; ++iteration) {
        IterationRecord record = here.record;
        for (int trial = 0; trial < rule.lineTrials && record.step == 0; ++trial) {
            if (search.converged() || !(record.gradientNorm > rule.leastGradient))
                break;
            const Values step = search.step(), next = shifted(point, 1, step);
            here = problem.evaluate(next, 0);
            if (search.report(here.record.cost, here.gradient)) {
                point = next;
                record.step = norm(step);
            }
        }
        problem.report(record, point);
        if (record.step == 0)
            return;
    }
}

/// The share of the last direction in the next.
double conjugacyOf(StepRule::Conjugacy formula, const Values& before, const Values& now, const Values& direction) {
    using Formula = StepRule::Conjugacy;
    const Values change = shifted(now, -1, before);
    const double square = inner(now, now), turn = inner(now, change), curvature = inner(direction, change);
    switch (formula) {
    case Formula::FletcherReeves: return square / inner(before, before);
    case Formula::PolakRibiere: return turn / inner(before, before);
    case Formula::DaiYuan: return square / curvature;
    case Formula::HestenesStiefel: return turn / curvature;
    case Formula::Hybrid: return std::max(0.0, std::min(square, turn) / curvature);
    default: return 0;
    }
}

/// Brackets a distance along `direction` that meets the strong Wolfe conditions. Returns the best distance that it met,
/// with its values in `here`.
double searchLine(const StepRule& rule, const std::function<Evaluation(double)>& along, const Values& direction,
                  double distance, Evaluation& here) {
    constexpr double sufficientDecrease = 1e-4, sufficientFlatness = 0.4;
    const double start = here.record.cost, slope = inner(here.gradient, direction);
    double low = 0, high = HUGE_VAL, best = 0;
    for (int trial = 0; trial < rule.lineTrials; ++trial) {
        const Evaluation there = along(distance);
        const double slopeThere = inner(there.gradient, direction);
        const bool better =
            there.record.cost < std::min(here.record.cost, start + sufficientDecrease * distance * slope);
        if (better) {
            here = there;
            best = distance;
            if (std::abs(slopeThere) < -sufficientFlatness * slope)
                break;
        }
        ((better ? slopeThere < 0 : distance < best) ? low : high) = distance;
        distance = std::isinf(high) ? 3 * distance : (low + high) / 2;
    }
    return best;
}

void conjugateSteps(const StepRule& rule, const HostProblem& problem, Values point) {
    Values direction(point.size()), before;
    double length = rule.firstStep;
    Evaluation here;
    for (int iteration = 0; iteration < rule.iterations && length >= rule.shortestStep; ++iteration) {
        if (iteration == 0 || rule.renewSamples)
            here = problem.evaluate(point, iteration);
        const double share = iteration == 0 ? 0 : conjugacyOf(rule.conjugacy, before, here.gradient, direction);
        const bool descends =
            std::isfinite(share) && share * inner(direction, here.gradient) < inner(here.gradient, here.gradient);
        addWeighted(direction, descends ? share : 0, here.gradient, -1, 0, direction);
        before = here.gradient;

        IterationRecord record = here.record;
        const auto along = [&](double distance) {
            return problem.evaluate(shifted(point, distance, direction), iteration);
        };
        const double distance = record.gradientNorm > rule.leastGradient
                                    ? searchLine(rule, along, direction, length / norm(direction), here)
                                    : 0;
        point = shifted(point, distance, direction);
        record.step = length = distance * norm(direction);
        problem.report(record, point);
    }
}

} // namespace

void descendOnHost(const StepRule& rule, const HostProblem& problem, const std::vector<double>& start) {
    if (rule.kind == StepRule::Kind::RegularStep)
        regularSteps(rule, problem, start);
    else if (rule.kind == StepRule::Kind::Lbfgs)
        quasiNewtonSteps(rule, problem, start);
    else
        conjugateSteps(rule, problem, start);
}

} // namespace cv::oclreg::detail
