// The levels of registerParametric().
#include "registration/parametric_cost.hpp"

namespace cv::oclreg {
namespace detail {
namespace {

Engine engineForParametric(const std::vector<PyramidInput>& fixed, const std::vector<PyramidInput>& moving,
                           const ParametricOptions& options) {
    const double voxels = static_cast<double>(fixed[0].image.geometry().total());
    const size_t landmarks = options.model == MotionModel::KernelSpline ? options.fixedLandmarks.size() : 0;
    const double secondsPerPoint =
        options.model == MotionModel::BSpline ? 2e-7 : 1e-7 + 1e-9 * static_cast<double>(landmarks);
    // The short kernels of an iteration keep only a few threads busy.
    const double idleness = std::max(getNumThreads() / 3.0, 1.0);
    double seconds = 0;
    for (const ParametricLevel& level : options.levels)
        for (const CostTerm& term : level.terms) {
            const Vec3d stride = term.sampling.stride;
            const double points = term.sampling.kind == PointSampling::Kind::Lattice
                                      ? voxels / (stride[0] * stride[1] * stride[2])
                                      : term.sampling.count * idleness;
            seconds += 5e-9 * voxels + secondsPerPoint * points * level.steps.iterations;
        }
    return Engine::select(options.device, {fixed[0].image, moving[0].image}, seconds);
}

class ParametricRun {
public:
    ParametricRun(const std::vector<PyramidInput>& fixed, const std::vector<PyramidInput>& moving,
                  const ParametricOptions& options)
        : options_(options), settings_{options.model,        options.splineOrder,    options.initial,
                                       options.addToInitial, options.fixedLandmarks, options.movingLandmarks,
                                       options.seed},
          engine_(engineForParametric(fixed, moving, options)),
          builds_(compileTermsAhead(engine_, settings_, options.levels[0].terms, fixed[0].image.geometry().dims)),
          motion_(options, fixed[0].image.geometry()) {
        builds_.push_back(StochasticDescent::compileAhead(engine_));
        for (const PyramidInput& input : fixed)
            fixed_.emplace_back(engine_, input, "fixed");
        for (const PyramidInput& input : moving)
            moving_.emplace_back(engine_, input, "moving");
        if (const auto& spline = motion_.kernelSpline())
            landmarks_.emplace(engine_, *spline, motion_.response());
        result_.device = engine_.name();
    }

    ParametricResult run() {
        for (const ParametricLevel& level : options_.levels) {
            runLevel(level);
            if (options_.afterLevel)
                options_.afterLevel(estimate(), fixed_[0].pixels(), moving_[0].pixels());
            for (auto* images : {&fixed_, &moving_})
                for (SampledImage& image : *images) {
                    if (options_.withLevelImage)
                        options_.withLevelImage(static_cast<int>(result_.levels.size()) - 1, images == &moving_,
                                                static_cast<int>(&image - images->data()), image.pixels());
                    image.advance();
                }
        }
        return estimate();
    }

private:
    void runLevel(const ParametricLevel& level) {
        const int64 start = getTickCount();
        motion_.beginLevel(level);
        const SampledScene scene{engine_,
                                 settings_,
                                 motion_.centre(),
                                 motion_.nodes(),
                                 static_cast<int>(motion_.parameters.size()),
                                 landmarks_ ? &*landmarks_ : nullptr};
        const ParametricStage stage{scene, motion_, fixed_, moving_};
        LevelRecord& record = result_.levels.emplace_back();
        ParametricCost cost(stage, level);
        ExactTerms exact(stage, level);
        if (level.steps.kind == StepRule::Kind::Stochastic) {
            record.gain = estimateGain(stage, level);
            descendOnDevice(cost, exact, level.steps, record);
        } else {
            descendByHost(cost, exact, level.steps, record);
        }
        firstSet_ += level.steps.iterations;
        record.seconds = static_cast<double>(getTickCount() - start) / getTickFrequency();
    }

    int setFor(const StepRule& rule, int iteration) const { return firstSet_ + (rule.renewSamples ? iteration : 0); }

    void pollInterrupt() const {
        if (options_.interruptCheck)
            options_.interruptCheck();
    }

    void descendOnDevice(ParametricCost& cost, ExactTerms& exact, const StepRule& rule, LevelRecord& record) {
        const Buffer parameters = cost.upload(motion_.parameters);
        const int burst = options_.afterIteration || !exact.empty() ? 1 : StochasticDescent::MOST_UNREAD;
        int failures = 0;
        for (int iteration = 0; iteration < rule.iterations;) {
            for (const int end = std::min(iteration + burst, rule.iterations); iteration < end; ++iteration) {
                pollInterrupt();
                cost.step(parameters, setFor(rule, iteration), record.gain, iteration == 0);
            }
            for (const JournalEntry& entry : cost.read()) {
                const std::string shortage = cost.shortageIn(entry);
                failures = shortage.empty() ? 0 : failures + 1;
                if (failures > std::min(rule.retries, rule.iterations - 1))
                    CV_Error(Error::StsNoConv, shortage);
                record.iterations.push_back(entry.record);
                record.cost = entry.record.cost;
            }
            const std::vector<float> values = engine_.download<float>(parameters, motion_.parameters.size());
            arriveAt({values.begin(), values.end()}, exact);
        }
    }

    void descendByHost(ParametricCost& cost, ExactTerms& exact, const StepRule& rule, LevelRecord& record) {
        const auto unscaled = [&](std::vector<double> point) {
            multiply(point, motion_.rates(), point);
            return point;
        };
        HostProblem problem;
        problem.rates = motion_.rates();
        problem.evaluate = [&](const std::vector<double>& point, int iteration) {
            pollInterrupt();
            return cost.evaluate(unscaled(point), setFor(rule, iteration));
        };
        problem.report = [&](const IterationRecord& step, const std::vector<double>& point) {
            record.iterations.push_back(step);
            arriveAt(unscaled(point), exact);
        };
        std::vector<double> start;
        divide(motion_.parameters, motion_.rates(), start);
        descendOnHost(rule, problem, start, record);
    }

    void arriveAt(std::vector<double> parameters, ExactTerms& exact) {
        if (!checkRange(parameters, true, nullptr, -1e15, 1e15))
            CV_Error(Error::StsNoConv, "the parameters grew without bound: the steps are too long");
        motion_.parameters = std::move(parameters);
        std::vector<IterationRecord>& iterations = result_.levels.back().iterations;
        iterations.back().exactTerms = exact.at(motion_.parameters, iterations.size() - 1);
        if (options_.afterIteration)
            options_.afterIteration(estimate(), static_cast<int>(result_.levels.size()) - 1,
                                    static_cast<int>(iterations.size()) - 1);
    }

    const ParametricResult& estimate() {
        result_.parameters = motion_.parameters;
        result_.fitted = motion_.fitted(motion_.parameters);
        result_.transform =
            (options_.addToInitial ? Transform::sum : Transform::compose)({options_.initial, result_.fitted});
        return result_;
    }

    const ParametricOptions& options_;
    SampledSettings settings_;
    Engine engine_;
    std::vector<std::future<void>> builds_;
    ParametricMotion motion_;
    std::optional<SampledLandmarks> landmarks_;
    std::vector<SampledImage> fixed_, moving_;
    ParametricResult result_;
    int firstSet_ = 0; ///< The number of this level's first set of random points.
};

} // namespace
} // namespace detail

ParametricResult registerParametric(const std::vector<PyramidInput>& fixed, const std::vector<PyramidInput>& moving,
                                    const ParametricOptions& options) {
    checkParametric(fixed, moving, options);
    return detail::ParametricRun(fixed, moving, options).run();
}

} // namespace cv::oclreg
