#include "translation.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

namespace {

void readGain(const ComponentKeys& keys, double delay, StepRule& rule) {
    rule.kind = StepRule::Kind::Stochastic;
    rule.retries = keys.get("MaximumNumberOfSamplingAttempts", 0);
    rule.gain.scale = keys.get("SP_a", 400.0);
    rule.gain.delay = keys.get("SP_A", delay);
    rule.gain.decay = keys.get("SP_alpha", 0.602);
    rule.gain.estimate = GainSchedule::Estimate::None;
}

void readStandard(const ComponentKeys& keys, StepRule& rule) {
    readGain(keys, 50, rule);
    rule.gain.adaptive = false;
    rule.gain.sigmoidLow = rule.gain.sigmoidHigh = 1;
}

void readAdaptive(const ComponentKeys& keys, StepRule& rule) {
    using Estimate = GainSchedule::Estimate;
    readGain(keys, 20, rule);
    GainSchedule& gain = rule.gain;
    gain.adaptive = keys.get("UseAdaptiveStepSizes", true);
    gain.startTime = keys.get("SigmoidInitialTime", 0.0);
    if (!keys.get("AutomaticParameterEstimation", true)) {
        gain.sigmoidHigh = keys.get("SigmoidMax", gain.sigmoidHigh);
        gain.sigmoidLow = keys.get("SigmoidMin", gain.sigmoidLow);
        gain.sigmoidWidth = keys.get("SigmoidScale", gain.sigmoidWidth);
        return;
    }
    const std::string method = "ASGDParameterEstimationMethod";
    gain.estimate = chooseByName<Estimate>(method, keys.file.word(method, "Original"),
                                           {{"Original", Estimate::Full},
                                            {"OriginalButSigmoidToDefault", Estimate::GainOnly},
                                            {"DisplacementDistribution", Estimate::Displacement}});
    rule.firstStep = keys.get("MaximumStepLength", rule.firstStep * keys.get("MaximumStepLengthRatio", 1.0));
    gain.trials = keys.get("NumberOfGradientMeasurements", 0);
    gain.jacobianPoints = keys.get("NumberOfJacobianMeasurements", 0);
    gain.exactPoints = keys.get("NumberOfSamplesForExactGradient", 100000);
    gain.widthFactor = keys.get("SigmoidScaleFactor", 0.1);
    gain.compensateNoise = keys.get("NoiseCompensation", true);
}

void readRegular(const ComponentKeys& keys, StepRule& rule) {
    const double halving = std::pow(0.5, keys.level);
    rule.kind = StepRule::Kind::RegularStep;
    rule.firstStep = keys.get("MaximumStepLength", 16 * halving);
    rule.shortestStep = keys.get("MinimumStepLength", 0.5 * halving);
    rule.leastGradient = keys.get("MinimumGradientMagnitude", 1e-8);
    rule.relaxation = keys.get("RelaxationFactor", 0.5);
}

void readLineSearch(const ComponentKeys& keys, StepRule& rule) {
    rule.iterations = keys.get("MaximumNumberOfIterations", 100);
    rule.firstStep = keys.get("StepLength", 1.0);
    rule.lineTrials = keys.get("MaximumNumberOfLineSearchIterations", 20);
    rule.leastGradient = keys.get("GradientMagnitudeTolerance", 1e-6);
    rule.shortestStep = 0;
    rule.sufficientDecrease = keys.get("LineSearchValueTolerance", 1e-4);
    rule.sufficientFlatness = keys.get("LineSearchGradientTolerance", 0.9);
    rule.requireWolfe = keys.get("StopIfWolfeNotSatisfied", true);
    rule.recordTrials = keys.file.get("GenerateLineSearchIterations", false);
}

void readLbfgs(const ComponentKeys& keys, StepRule& rule) {
    readLineSearch(keys, rule);
    rule.kind = StepRule::Kind::Lbfgs;
    rule.memory = keys.get("LBFGSUpdateAccuracy", 5);
}

void readConjugate(const ComponentKeys& keys, StepRule& rule) {
    using Formula = StepRule::Conjugacy;
    readLineSearch(keys, rule);
    rule.kind = StepRule::Kind::ConjugateGradient;
    rule.leastChange = keys.get("ValueTolerance", 1e-5);
    rule.conjugacy = chooseByName<Formula>("ConjugateGradientType",
                                           keys.get<std::string>("ConjugateGradientType", "DaiYuanHestenesStiefel"),
                                           {{"SteepestDescent", Formula::None},
                                            {"FletcherReeves", Formula::FletcherReeves},
                                            {"PolakRibiere", Formula::PolakRibiere},
                                            {"DaiYuan", Formula::DaiYuan},
                                            {"HestenesStiefel", Formula::HestenesStiefel},
                                            {"DaiYuanHestenesStiefel", Formula::Hybrid}});
}

} // namespace

StepRule translateOptimizer(const ParameterFile& file, size_t level, double spacing) {
    const ComponentKeys keys(file, "Optimizer", 0, level);
    const auto read =
        chooseByName<void (*)(const ComponentKeys&, StepRule&)>(keys.kind, keys.name,
                                                                {{"AdaptiveStochasticGradientDescent", readAdaptive},
                                                                 {"StandardGradientDescent", readStandard},
                                                                 {"RegularStepGradientDescent", readRegular},
                                                                 {"QuasiNewtonLBFGS", readLbfgs},
                                                                 {"ConjugateGradient", readConjugate}});
    StepRule rule;
    rule.iterations = keys.get("MaximumNumberOfIterations", 500);
    rule.renewSamples = keys.get("NewSamplesEveryIteration", false);
    rule.firstStep = spacing;
    read(keys, rule);
    return rule;
}

} // namespace cv::oclreg::detail
