// Estimates the gain of stochastic descent, after Klein, Pluim, Staring and Viergever (2009), and Qiao and others
// (2016).
#include "registration/parametric_cost.hpp"

namespace cv::oclreg::detail {
namespace {

const double TWO_SIGMAS = 2 * std::sqrt(2.0);

/// Of the Jacobians J of the points by the scaled parameters, with C = mean J' J. The reach of a matrix M is
/// tr M + 2 sqrt(2) |M|, which few squared lengths of a normal vector with that covariance exceed.
struct JacobianStatistics {
    double trace = 1;         ///< tr C.
    double square = 1;        ///< |C|^2.
    double reach = 1;         ///< The greatest of J J'.
    double gradientReach = 1; ///< The greatest of J C J'.
};

double reachOf(const Mat1d& matrix) {
    return trace(matrix)[0] + TWO_SIGMAS * norm(matrix);
}

/// `jacobians` has `dims` rows for each point.
JacobianStatistics statisticsOf(const Mat1d& jacobians, int dims, const std::function<double(const Mat1d&)>& reach) {
    Mat1d covariance, turned, own;
    mulTransposed(jacobians, covariance, true, noArray(), static_cast<double>(dims) / jacobians.rows);
    turned = jacobians * covariance;
    JacobianStatistics statistics{trace(covariance)[0], norm(covariance, NORM_L2SQR), 0, 0};
    for (int row = 0; row < jacobians.rows; row += dims) {
        const Range rows(row, row + dims);
        gemm(jacobians.rowRange(rows), jacobians.rowRange(rows), 1, noArray(), 0, own, GEMM_2_T);
        statistics.reach = std::max(statistics.reach, reach(own));
        gemm(turned.rowRange(rows), jacobians.rowRange(rows), 1, noArray(), 0, own, GEMM_2_T);
        statistics.gradientReach = std::max(statistics.gradientReach, reach(own));
    }
    return statistics;
}

JacobianStatistics denseStatistics(const ParametricMotion& motion, const std::vector<Vec3d>& inputs) {
    const Mat1d jacobians = motion.jacobians(inputs);
    return statisticsOf(jacobians, jacobians.rows / static_cast<int>(inputs.size()), reachOf);
}

/// On a lattice that fills a box along the nodes' axes, C is a Kronecker product of one small matrix for each axis, so
/// the statistics are products too. Any other lattice counts as the box that it is cut from, and that much denser.
JacobianStatistics splineStatistics(const ParametricStage& stage, const std::vector<Vec3d>& inputs,
                                    const Vec3d& latticeSize) {
    const Geometry& nodes = stage.motion.nodes();
    const Matx44d toNodes = nodes.worldToIndex();
    PointBox box;
    for (const Vec3d& input : inputs)
        box.include(applyMatrix(toNodes, input));
    const double dims = nodes.dims, identityReach = dims + TWO_SIGMAS * std::sqrt(dims);
    const double density = latticeSize[0] * latticeSize[1] * latticeSize[2] / static_cast<double>(inputs.size());
    JacobianStatistics all{dims, dims * density, identityReach, identityReach * density};
    for (int axis = 0; axis < nodes.dims; ++axis) {
        const int order = stage.scene.settings.splineOrder;
        Mat1d weights = Mat1d::zeros(cvRound(latticeSize[axis]), nodes.size[axis]);
        for (int row = 0; row < weights.rows; ++row) {
            const double x = box.low[axis] + (box.high[axis] - box.low[axis]) * row / std::max(weights.rows - 1, 1);
            for (int node = std::max(cvFloor(x) - 1, 0); node < std::min(cvFloor(x) + 3, weights.cols); ++node)
                weights(row, node) = splineBasis(order, x - node);
        }
        const JacobianStatistics one = statisticsOf(weights, 1, [](const Mat1d& value) { return value(0); });
        all = {all.trace * one.trace, all.square * one.square, all.reach * one.reach,
               all.gradientReach * one.gradientReach};
    }
    return all;
}

struct GradientStatistics {
    double signal = 0; ///< mean |g|^2, free of noise.
    double noise = 0;  ///< The mean squared error of a stochastic gradient.

    double clarity() const { return signal + noise > 0 ? signal / (signal + noise) : 1; }
};

bool isNoisy(const ParametricLevel& level, const CostTerm& term) {
    return level.steps.renewSamples && term.sampling.kind != PointSampling::Kind::Lattice;
}

/// At random parameters near the current ones. A region would count the image's variety as noise, so none is used.
GradientStatistics measureGradients(const ParametricStage& stage, ParametricLevel level, int trials, double deviation) {
    ParametricLevel dense = level;
    bool noisy = false;
    for (size_t k = 0; k < level.terms.size(); ++k) {
        CostTerm& term = level.terms[k];
        dense.terms[k].leastOverlap = term.leastOverlap = 0;
        if (!isNoisy(level, term))
            continue;
        noisy = true;
        term.sampling.region = {};
        SampledImage& fixed = stage.fixed[term.fixedInput];
        dense.terms[k].sampling.kind = PointSampling::Kind::Lattice;
        dense.terms[k].sampling.stride = fixed.mask().strideFor(fixed.geometry(), level.steps.gain.exactPoints);
    }
    ParametricCost exact(stage, dense), stochastic(stage, level);
    RNG random(static_cast<uint64>(stage.scene.settings.seed) + 0x9e3779b97f4a7c15ULL);
    GradientStatistics statistics;
    for (int trial = 0; trial < trials; ++trial) {
        std::vector<double> parameters = stage.motion.parameters;
        for (size_t k = 0; k < parameters.size(); ++k)
            parameters[k] += random.gaussian(deviation) * stage.motion.rates()[k];
        const std::vector<double> gradient = exact.evaluate(parameters, 0).gradient;
        statistics.signal += norm(gradient, NORM_L2SQR) / trials;
        if (noisy)
            statistics.noise +=
                norm(gradient, stochastic.evaluate(parameters, -1 - trial).gradient, NORM_L2SQR) / trials;
    }
    return statistics;
}

/// The mean displacement that a step of gain 1 causes, plus two deviations.
double displacementByGradient(const ParametricStage& stage, const ParametricLevel& level,
                              const std::vector<Vec3d>& inputs) {
    std::vector<double> direction = ParametricCost(stage, level).evaluate(stage.motion.parameters, 0).gradient, lengths;
    multiply(direction, stage.motion.rates(), direction);
    for (const Vec3d& velocity : stage.motion.velocities(inputs, direction))
        lengths.push_back(norm(velocity));
    Scalar_<double> mean, deviation;
    meanStdDev(lengths, mean, deviation);
    return mean[0] + 2 * deviation[0];
}

} // namespace

GainSchedule estimateGain(const ParametricStage& stage, const ParametricLevel& level) {
    using Estimate = GainSchedule::Estimate;
    GainSchedule gain = level.steps.gain;
    if (gain.estimate == Estimate::None)
        return gain;
    gain.decay = 1;
    for (const CostTerm& term : level.terms)
        if (isNoisy(level, term) && term.sampling.kind == PointSampling::Kind::RandomPoints &&
            term.sampling.region[0] > 0)
            gain.adaptive = false;

    SampledImage& fixed = stage.fixed[level.terms[0].fixedInput];
    const Geometry grid = fixed.geometry();
    const Vec3i stride = fixed.mask().strideFor(grid, gain.jacobianPoints > 0 ? gain.jacobianPoints
                                                                              : std::max(1000, stage.scene.parameters));
    const std::vector<Vec3f> lattice = fixed.mask().lattice(grid, stride);
    const std::vector<Vec3d> inputs = stage.motion.inputsAt(grid, lattice);
    PointBox box;
    for (const Vec3f& index : lattice)
        box.include(index);
    const JacobianStatistics jacobians =
        stage.motion.isSpline() ? splineStatistics(stage, inputs, (box.high - box.low) / stride[0] + Vec3d::all(1))
                                : denseStatistics(stage.motion, inputs);
    const double furthest = level.steps.firstStep, deviation = furthest / std::sqrt(jacobians.reach);

    if (gain.estimate == Estimate::Displacement) {
        const double clarity =
            gain.compensateNoise
                ? measureGradients(stage, level, gain.trials > 0 ? gain.trials : 2, deviation).clarity()
                : 1;
        const double displacement = displacementByGradient(stage, level, inputs);
        gain.scale = displacement > 0 ? clarity * furthest * (gain.delay + 1) / displacement : 0;
        return gain;
    }
    if (gain.trials == 0)
        gain.trials = std::max(2, cvCeil(32 * jacobians.square / (jacobians.trace * jacobians.trace) - 1e-6));
    const GradientStatistics gradients = measureGradients(stage, level, gain.trials, deviation);
    const double displacement = std::sqrt(jacobians.gradientReach * gradients.signal / jacobians.trace);
    gain.scale = displacement > 0 ? gradients.clarity() * gain.delay * furthest / displacement : 0;
    if (gain.estimate == Estimate::Full) {
        gain.sigmoidHigh = 1;
        gain.sigmoidLow = -0.99 + 0.98 * gradients.clarity();
        gain.sigmoidWidth =
            std::max(1e-14, gain.widthFactor * gradients.noise / jacobians.trace * std::sqrt(jacobians.square));
    }
    return gain;
}

} // namespace cv::oclreg::detail
