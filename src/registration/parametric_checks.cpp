#include "opencv2/oclreg/parametric.hpp"
#include "transform/kernel_spline.hpp"
#include "transform/transform_impl.hpp"

namespace cv::oclreg {
namespace {

constexpr double MOST_POINTS = 1e8, MOST_FITTED_LANDMARKS = 1000, ANY_SIZE = 1e30;

void demand(bool condition, const char* cause) {
    if (!condition)
        CV_Error(Error::StsBadArg, cause);
}

void demandRange(double value, double low, double high, const char* what) {
    if (!(value >= low && value <= high))
        CV_Error_(Error::StsOutOfRange, ("%s is %g, but must be from %g to %g", what, value, low, high));
}

void checkInput(const PyramidInput& input, int dims, size_t levels) {
    demand(!input.image.empty(), "an image is empty");
    demand(input.image.channels() == 1 && input.image.frames() == 1, "each image must have one channel and one frame");
    demand(input.image.geometry().dims == dims && (input.mask.empty() || input.mask.geometry().dims == dims),
           "the images and masks are not all 2D or all 3D");
    demand(input.levels.size() == levels && !input.levels.back().fromNextLevel,
           "each image needs a reduction for each level, and the last starts from the image itself");
    for (const ImageReduction& level : input.levels)
        for (int axis = 0; axis < dims; ++axis) {
            demandRange(level.sigma[axis], 0, 1e4, "a level's sigma in voxels");
            demandRange(level.factors[axis], 1, INT_MAX, "a level's factor");
            demandRange(level.erosion[axis], 0, INT_MAX, "a mask's erosion");
        }
}

void checkTerm(const CostTerm& term, const ParametricOptions& options) {
    demandRange(term.weight, -ANY_SIZE, ANY_SIZE, "a term's weight");
    demandRange(term.order, 1, 5, "the order of the moving image's interpolation");
    demandRange(term.sampling.order, 1, 5, "the order of the fixed image's interpolation");
    demandRange(term.sampling.count, 1, MOST_POINTS, "the number of samples");
    demandRange(term.leastOverlap, 0, 1, "the least share of valid samples");
    for (const int stride : term.sampling.stride.val)
        demandRange(stride, 1, 1e6, "the spacing of the sample grid");
    for (const int stride : term.exactStride.val)
        demandRange(stride, 0, 1e6, "the spacing of the exact metric's grid");
    demand(term.kind != CostTerm::Kind::BendingEnergy || options.model != MotionModel::KernelSpline,
           "the bending energy of a kernel spline is not supported");
    demandRange(term.fixedWindow.order, 0, 3, "the order of the fixed histogram window");
    demandRange(term.movingWindow.order, 1, 3, "the order of the moving histogram window");
    for (const ParzenWindow& window : {term.fixedWindow, term.movingWindow}) {
        demandRange(window.bins, 4, 1024, "the number of histogram bins");
        demandRange(window.margin, 0, 100, "the margin of a histogram");
    }
    if (term.kind == CostTerm::Kind::LandmarkDistance)
        demand(!options.fixedLandmarks.empty() && options.fixedLandmarks.size() == options.movingLandmarks.size(),
               "the distance of landmarks needs as many fixed as moving ones, and at least one");
}

void checkSteps(const StepRule& steps) {
    const GainSchedule& gain = steps.gain;
    demandRange(steps.iterations, 0, 1e7, "the number of iterations");
    demandRange(steps.firstStep, 0, ANY_SIZE, "the length of the first step");
    demandRange(steps.relaxation, 0, 1, "the relaxation of the step");
    demandRange(steps.memory, 0, 1000, "the memory of L-BFGS");
    demandRange(steps.lineTrials, 1, 1e4, "the number of trials in a line search");
    demandRange(steps.sufficientDecrease, 0, 1, "a line search's tolerance for the value");
    demandRange(steps.sufficientFlatness, steps.sufficientDecrease, ANY_SIZE,
                "a line search's tolerance for the gradient");
    demandRange(gain.delay, 0, ANY_SIZE, "the gain's A");
    demandRange(gain.startTime, 0, ANY_SIZE, "the gain's initial time");
    demandRange(gain.trials, 0, 1e4, "the number of trial gradients");
    demandRange(gain.exactPoints, 1, INT_MAX, "the number of samples for an exact gradient");
    demand(!gain.adaptive || (gain.sigmoidLow < 0 && gain.sigmoidHigh > 0 && gain.sigmoidWidth > 0),
           "an adaptive gain's sigmoid must run from below 0 to above 0, with a positive width");
}

void checkKernelSpline(const ParametricOptions& options, int dims) {
    const std::vector<Vec3d>&fixed = options.fixedLandmarks, &moving = options.movingLandmarks;
    detail::requirePairs(dims, fixed, moving.empty() ? fixed : moving, dims + 1);
    demandRange(static_cast<double>(fixed.size()), dims + 1, MOST_FITTED_LANDMARKS,
                "the number of landmarks to optimise");
    static_cast<void>(detail::KernelSpline(dims, fixed, options.kernel));
}

} // namespace

void checkParametric(const std::vector<PyramidInput>& fixed, const std::vector<PyramidInput>& moving,
                     const ParametricOptions& options) {
    demand(!fixed.empty() && !moving.empty() && !options.levels.empty(),
           "a registration needs a fixed image, a moving image and a level");
    const int dims = fixed[0].image.geometry().dims;
    for (const auto* inputs : {&fixed, &moving})
        for (const PyramidInput& input : *inputs)
            checkInput(input, dims, options.levels.size());
    detail::requireDims(options.initial, dims, "fixed image");
    demandRange(options.splineOrder, 1, 3, "the order of the B-spline transform");
    if (options.model == MotionModel::KernelSpline)
        checkKernelSpline(options, dims);
    for (const ParametricLevel& level : options.levels) {
        demand(!level.terms.empty(), "a level has no term");
        for (const CostTerm& term : level.terms) {
            demand(static_cast<size_t>(term.fixedInput) < fixed.size() &&
                       static_cast<size_t>(term.movingInput) < moving.size(),
                   "a term names an image that is not given");
            checkTerm(term, options);
        }
        demandRange(level.exactInterval, 1, INT_MAX, "the interval of the exact metric");
        checkSteps(level.steps);
    }
}

} // namespace cv::oclreg
