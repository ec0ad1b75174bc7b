#include "optimizer/line_search.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

namespace cv::oclreg::detail {
namespace {

/// A bracket must shrink to this share, within two trials.
constexpr double BRACKET_SHRINK = 0.66;
/// Until there is one, a trial goes at most so many times as far again.
constexpr double EXTRAPOLATION = 4;

struct Probe {
    double step, cost, slope;

    Probe tilted(double by) const { return {step, cost - by * step, slope - by}; }
};

/// Of the cubic with both costs and slopes. NaN if it has none.
double cubicMinimum(const Probe& a, const Probe& b) {
    const double span = b.step - a.step, excess = a.slope + b.slope - 3 * (b.cost - a.cost) / span;
    const double root = std::copysign(std::sqrt(excess * excess - a.slope * b.slope), span);
    return b.step - span * (b.slope + root - excess) / (b.slope - a.slope + 2 * root);
}

/// The interval in which a good step is sought, from the `best` probe towards the `other`.
struct Bracket {
    explicit Bracket(const Probe& start) : best(start), other(start) {}

    bool holds(double step) const { return !closed || (step - best.step) * (other.step - step) > 0; }

    /// Takes a probe in, and returns the next step. It reasons on costs less `tilt` times their step.
    double narrow(const Probe& probe, double tilt) {
        const Probe from = best.tilted(tilt), now = probe.tilted(tilt);
        const bool worse = now.cost > from.cost, turned = now.slope * from.slope < 0;
        const bool flatter = std::abs(now.slope) < std::abs(from.slope);
        const double limit = closed ? other.step : now.step + EXTRAPOLATION * (now.step - from.step);
        double step = worse ? beforeRise(from, now) : turned || flatter ? bySlopes(from, now, limit) : limit;
        if (closed && !worse && !turned && !flatter)
            step = cubicMinimum(other.tilted(tilt), now);
        step = std::clamp(step, std::min(from.step, limit), std::max(from.step, limit));

        if (worse || turned)
            other = worse ? probe : best;
        if (!worse)
            best = probe;
        closed |= worse || turned;
        return closed ? keptInside(step, worse || (flatter && !turned)) : step;
    }

    Probe best, other;
    bool closed = false;

private:
    static double beforeRise(const Probe& from, const Probe& now) {
        const double span = now.step - from.step, cubic = cubicMinimum(from, now);
        const double parabola = from.step + span / 2 * from.slope / (from.slope - (now.cost - from.cost) / span);
        return std::abs(cubic - from.step) < std::abs(parabola - from.step) ? cubic : (cubic + parabola) / 2;
    }

    /// The bolder of the cubic and the secant, unless it extrapolates within a bracket.
    double bySlopes(const Probe& from, const Probe& now, double limit) const {
        const double span = now.step - from.step, secant = now.step + span * now.slope / (from.slope - now.slope);
        const bool onward = now.slope * from.slope >= 0;
        double cubic = cubicMinimum(from, now);
        if (onward && !((cubic - now.step) * span > 0))
            cubic = limit;
        return (std::abs(cubic - now.step) > std::abs(secant - now.step)) == (onward && closed) ? secant : cubic;
    }

    double keptInside(double step, bool nearBest) {
        const double span = other.step - best.step;
        if (nearBest && (step - best.step) / span > BRACKET_SHRINK)
            step = best.step + BRACKET_SHRINK * span;
        const bool slow = std::abs(span) >= BRACKET_SHRINK * widths_[0];
        widths_ = {widths_[1], std::abs(span)};
        return slow ? best.step + span / 2 : step;
    }

    Vec2d widths_{HUGE_VAL, HUGE_VAL};
};

} // namespace

Evaluation searchLine(const StepRule& rule, const Line& line, Evaluation start, double step) {
    using End = LineRecord::End;
    const auto slopeOf = [&](const Evaluation& at) { return Mat(at.gradient).dot(Mat(line.direction)); };
    const Probe first{0, start.record.cost, slopeOf(start)};
    const double promise = rule.sufficientDecrease * first.slope;
    LineRecord state;
    state.directionNorm = norm(line.direction);
    state.slope = first.slope;
    start.record.step = 0;
    start.record.line = state;
    line.report(start.record);
    if (!(first.slope < 0)) {
        start.record.line.end = End::Ascent;
        start.record.line.trial = 0;
        return start;
    }

    Bracket bracket(first);
    bool settled = false; // Once a step has decreased enough, and its slope has nearly gone.
    while (true) {
        const bool last = ++state.trial + 1 >= rule.lineTrials, stuck = !(step > 0 && bracket.holds(step));
        if (last || stuck)
            step = bracket.best.step;
        Evaluation here = line.evaluate(step);
        const Probe probe{step, here.record.cost, slopeOf(here)};
        state.slope = probe.slope;
        state.decreased = probe.cost <= first.cost + step * promise;
        state.flattened = std::abs(probe.slope) <= -rule.sufficientFlatness * first.slope;
        here.record.step = step;
        here.record.line = state;
        line.report(here.record);
        if (const bool met = state.decreased && state.flattened; met || last || stuck) {
            here.record.line.end = met ? End::Wolfe : last ? End::Trials : End::Rounding;
            return here;
        }
        settled |= state.decreased && probe.slope >= promise;
        if (std::isfinite(probe.cost))
            step = bracket.narrow(probe, !settled && !state.decreased && probe.cost <= bracket.best.cost ? promise : 0);
        else
            step = bracket.best.step + (step - bracket.best.step) / 10;
    }
}

} // namespace cv::oclreg::detail
