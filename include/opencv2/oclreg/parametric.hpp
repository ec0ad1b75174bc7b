#ifndef OPENCV_OCLREG_PARAMETRIC_HPP
#define OPENCV_OCLREG_PARAMETRIC_HPP

#include "opencv2/oclreg/transform.hpp"

#include <functional>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief What registerParametric() fits. A linear model is T(x) = A (x - center) + center + t. */
enum class MotionModel {
    Translation, //!< t.
    Euler,       //!< The angle, or those about x, y and z, with A = Rz Rx Ry; then t.
    EulerZyx,    //!< The same with A = Rz Ry Rx.
    Similarity,  //!< 2D: scale, angle, t. 3D: the vector part of a unit quaternion, t, scale.
    Affine,      //!< A by rows, then t.
    BSpline,     //!< The displacement of each node in turn.
    KernelSpline //!< The displacement of each fixed landmark in turn, for up to 1000.
};

/** @brief How an image is made for one level: blurred, then thinned. */
struct ImageReduction {
    Vec3d sigma;                   //!< In voxels of the source; 0 leaves an axis alone.
    Vec3i factors = Vec3i::all(1); //!< One voxel is left of so many.
    bool discreteKernel = false;   //!< Lindeberg's discrete Gaussian, cut off at 90% of its mass, not Deriche's.
    bool interpolate = false;      //!< Thins by linear interpolation, as pyramid() does, and not by shrink().
    bool fromNextLevel = false;    //!< The source is the next level's image, and not the original.
    Vec3i erosion;                 //!< The mask loses so many of its own voxels on each side.
};

/** @brief An image with its schedule. */
struct PyramidInput {
    Image image;                        //!< One channel.
    Image mask;                         //!< Optional. Only its non-zero voxels count. It may have its own grid.
    std::vector<ImageReduction> levels; //!< One for each level.
};

/** @brief Where in the fixed image, and within its mask, a term is evaluated. */
struct PointSampling {
    /** @brief How the points are chosen. */
    enum class Kind {
        Lattice,      //!< Every `stride`th voxel.
        RandomVoxels, //!< `count` voxel centres.
        RandomPoints  //!< `count` points anywhere between them.
    };
    Kind kind = Kind::RandomPoints; //!< Random kinds follow ParametricOptions::seed.
    int count = 2048;               //!< For the random kinds.
    Vec3i stride = Vec3i::all(1);   //!< For Kind::Lattice.
    Vec3d region;                   //!< If positive, random points crowd in one random box of this size in world units.
    int order = 1;                  //!< Of the B-spline that interpolates the fixed image, from 1 to 5.
};

/** @brief One axis of a joint histogram. */
struct ParzenWindow {
    int bins = 32;        //!< Up to 1024.
    int order = 3;        //!< Of the B-spline that spreads a value over the bins, up to 3.
    double margin = 0.01; //!< The bins reach beyond the image's range by this share of it.
};

/** @brief A part of the cost. f is the fixed value at x, and m the moving value at T(x). */
struct CostTerm {
    /** @brief The similarity measures and the penalties. */
    enum class Kind {
        MeanSquares,                 //!< mean (m - f)^2.
        Correlation,                 //!< Its negative.
        MutualInformation,           //!< Its negative.
        NormalizedMutualInformation, //!< -(H(f) + H(m)) / H(f, m).
        BendingEnergy,               //!< The mean squared norm of T's second derivatives, without an added T0's.
        SquaredDisplacement,         //!< mean |T(x) - x|^2.
        LandmarkDistance             //!< mean |T(p) - q| over the landmarks.
    };
    Kind kind = Kind::MutualInformation; //!< What it measures.
    double weight = 1;                   //!< Its factor in the cost.
    int fixedInput = 0;                  //!< Which of the fixed inputs it compares.
    int movingInput = 0;                 //!< Which of the moving inputs.
    PointSampling sampling;              //!< Where it is evaluated.
    int order = 1;                       //!< Of the B-spline that interpolates the moving image, from 1 to 5.
    ParzenWindow fixedWindow{32, 0};     //!< The fixed axis of the histogram, for mutual information.
    ParzenWindow movingWindow;           //!< The moving axis.
    bool subtractMeans = true;           //!< For Correlation.
    bool scaleToRange = false;           //!< Multiplies MeanSquares by 100 / (the largest possible difference)^2.
    Vec3d slopeScales = Vec3d::all(1);   //!< Factors on the moving image's gradient, along the world axes.
    double leastOverlap = 0.25;          //!< The share of the points that must land in the moving image and its mask.
    Vec3i exactStride;                   //!< If positive, the term is also recorded on this lattice after each step.
};

/** @brief The gain a / (A + t + 1)^alpha of stochastic descent, after Klein, Pluim, Staring and Viergever (2009). */
struct GainSchedule {
    /** @brief What is estimated at the start of a level. */
    enum class Estimate {
        None,
        Full,        //!< Sets `scale`, `decay` and the sigmoid from the statistics of the gradient.
        GainOnly,    //!< The same without the sigmoid.
        Displacement //!< Sets `scale` and `decay` from the displacements that the first gradient causes.
    };
    Estimate estimate = Estimate::Full; //!< With Estimate::None, the values below are used as they are.
    double scale = 400;                 //!< a.
    double delay = 20;                  //!< A.
    double decay = 0.602;               //!< alpha.
    double startTime = 0;               //!< t at the first iteration.
    /** The time t advances by a sigmoid of the last two gradients' disagreement, or else by the sigmoid's middle. */
    bool adaptive = true;
    double sigmoidLow = -0.8;   //!< The advance when they agree.
    double sigmoidHigh = 1;     //!< The advance when they oppose each other.
    double sigmoidWidth = 1e-8; //!< In units of their inner product.

    int trials = 0;              //!< Gradients that the estimate measures; 0 chooses.
    int jacobianPoints = 0;      //!< 0 chooses.
    int exactPoints = 100000;    //!< For a gradient that counts as free of noise.
    double widthFactor = 0.1;    //!< On the estimated width of the sigmoid.
    bool compensateNoise = true; //!< For Estimate::Displacement.
};

/** @brief How a level minimises its cost. Lengths are in parameters times the root of their scales. */
struct StepRule {
    /** @brief The optimisers. */
    enum class Kind {
        Stochastic,  //!< Runs all its iterations on the device.
        RegularStep, //!< Steps of one length in the unscaled parameters. It shrinks when the gradient turns.
        Lbfgs,
        ConjugateGradient
    };
    /** @brief The formulas for the share of the last direction in the next. */
    enum class Conjugacy { None, FletcherReeves, PolakRibiere, DaiYuan, HestenesStiefel, Hybrid };

    Kind kind = Kind::Stochastic; //!< Which optimiser.
    int iterations = 250;         //!< The most steps of the level.
    bool renewSamples = true;     //!< Draws new random points for each iteration.
    int retries = 0;              //!< So many stochastic iterations in a row may have too little overlap.
    GainSchedule gain;            //!< For Stochastic.
    /** The length of the first step. For an estimated gain, the furthest that it moves a point, in world units.
    For a line search, the first trial as a multiple of the direction. */
    double firstStep = 1;
    double shortestStep = 1e-4;       //!< The other rules stop below this.
    double leastGradient = 1e-8;      //!< And below this, for a line search times the parameters' length, if over 1.
    double relaxation = 0.5;          //!< For RegularStep.
    int memory = 5;                   //!< For Lbfgs.
    int lineTrials = 20;              //!< The most evaluations along one direction.
    double sufficientDecrease = 1e-4; //!< Wolfe's first condition: the cost falls by this share of the slope's promise.
    double sufficientFlatness = 0.9;  //!< His second: at most this share of that slope is left.
    bool requireWolfe = true;         //!< The level ends when a line search fails to meet them.
    bool recordTrials = false;        //!< Each evaluation of a line search is recorded as an iteration.
    double leastChange = 1e-5;        //!< ConjugateGradient stops after 11 smaller relative changes in a row.
    Conjugacy conjugacy = Conjugacy::Hybrid; //!< For ConjugateGradient.
};

/** @brief The settings of one level. */
struct ParametricLevel {
    std::vector<CostTerm> terms = {CostTerm()}; //!< The cost is their weighted sum.
    bool relativeWeights = false;       //!< Each term's gradient is first scaled to the length of the first term's.
    StepRule steps;                     //!< How it is minimised.
    Vec3d nodeSpacing = Vec3d::all(16); //!< Of a B-spline, in world units.
    int stiffEdge = 0;                  //!< So many outer layers of nodes hardly move.
    int exactInterval = 1;              //!< Exact terms are recorded for every so many iterations.
};

/** @brief Where the line search of Lbfgs or ConjugateGradient stands. */
struct LineRecord {
    /** @brief Why a search ended. */
    enum class End { NotYet, Wolfe, Trials, Rounding, Ascent };
    End end = End::NotYet;    //!< NotYet for a trial.
    int number = 0;           //!< Of the direction.
    int trial = -1;           //!< -1 before the first.
    double directionNorm = 0; //!< The length of the direction.
    double slope = 0;         //!< Of the cost along the direction.
    bool decreased = false;   //!< Wolfe's first condition holds.
    bool flattened = false;   //!< His second holds.
};

/** @brief The state before one step or, for a line search, after it. */
struct IterationRecord {
    double cost = 0;                   //!< The weighted sum of the terms.
    std::vector<double> terms;         //!< Without their weights.
    std::vector<double> termGradients; //!< The lengths of their gradients, without weights or scales.
    std::vector<double> exactTerms;    //!< Empty unless a term has an `exactStride`. The others get 0.
    double time = 0;                   //!< The t of a stochastic gain.
    double step = 0;                   //!< The gain, the length of the step, or the multiple of a search direction.
    double gradientNorm = 0;           //!< The length of the cost's gradient.
    LineRecord line;                   //!< For Lbfgs and ConjugateGradient.
};

/** @brief What one level did. */
struct LevelRecord {
    /** @brief What can end a level. */
    enum class End {
        Iterations,
        SmallGradient,
        ShortStep,
        SmallChange,
        Wolfe,    //!< A line search missed its conditions.
        Curvature //!< The last gradients give no new direction.
    };
    End end = End::Iterations;               //!< What ended this one.
    double cost = NAN;                       //!< The last that was evaluated.
    std::vector<IterationRecord> iterations; //!< One for each step.
    GainSchedule gain;                       //!< With the estimated values.
    double seconds = 0;                      //!< Wall time.
};

/** @brief An estimate of registerParametric(). */
struct ParametricResult {
    Transform transform;             //!< With the initial transform.
    Transform fitted;                //!< Without it.
    std::vector<double> parameters;  //!< As MotionModel lists them.
    std::vector<LevelRecord> levels; //!< One for each level so far.
    String device;                   //!< The device that did the work.
};

/** @brief Settings of registerParametric(). */
struct ParametricOptions {
    MotionModel model = MotionModel::Affine;                   //!< What to fit.
    std::vector<ParametricLevel> levels = {ParametricLevel()}; //!< From coarse to fine.
    Transform initial;                                         //!< T0. The result is T(T0(x)).
    bool addToInitial = false;                                 //!< The result is T0(x) + T(x) - x instead.
    Vec3d center;                                              //!< Of a linear model.
    Vec3d translation;                                         //!< Its t at the start.
    /** A step in parameter i of a linear model is divided by scales[i]. By default that is mean |dT/dp_i|^2. */
    std::vector<double> scales;
    int splineOrder = 3;                //!< From 1 to 3.
    SplineKernel kernel;                //!< Of a KernelSpline.
    std::vector<Vec3d> fixedLandmarks;  //!< World points, for CostTerm::Kind::LandmarkDistance or a KernelSpline.
    std::vector<Vec3d> movingLandmarks; //!< Their partners. A KernelSpline starts through them, if there are any.
    int seed = 0;                       //!< Of the random points.
    String device;                      //!< A device name. Empty: where the data is.

    /** Called after each level, with the first fixed and moving image of that level. */
    std::function<void(const ParametricResult&, const Image& fixed, const Image& moving)> afterLevel;
    /** Called after each level for every input, with its image of that level. */
    std::function<void(int level, bool isMoving, int input, const Image&)> withLevelImage;
    /** Called after each step, which makes the device wait. */
    std::function<void(const ParametricResult&, int level, int iteration)> afterIteration;
    /** Called before each evaluation of the cost. It may throw to stop. */
    std::function<void()> interruptCheck;
};

/** @brief Fits one linear or spline transform on sampled points, exactly as @p options prescribe.

Unlike registerImages(), it chooses nothing and searches for no start. It throws if too few points overlap.
*/
CV_EXPORTS ParametricResult registerParametric(const std::vector<PyramidInput>& fixed,
                                               const std::vector<PyramidInput>& moving,
                                               const ParametricOptions& options);

/** @brief Throws now, naming the cause, if registerParametric() would refuse these arguments. It reads no pixel. */
CV_EXPORTS void checkParametric(const std::vector<PyramidInput>& fixed, const std::vector<PyramidInput>& moving,
                                const ParametricOptions& options);

/** @brief Points of an image by which a linear model can be started. */
enum class Anchor {
    Middle, //!< Of the grid, or of the box around the mask.
    Mass,   //!< The mean position within the mask, weighted by value.
    Origin, //!< The first voxel.
    Top     //!< As Middle, of a box one voxel longer along each axis, but at its greatest z.
};

/** @brief The world position of @p anchor.

@p mask may be empty. Mass reads a lattice of about so many @p points, or all voxels.
*/
CV_EXPORTS Vec3d anchorOf(const Image& image, const Image& mask, Anchor anchor, int points = 0);

//! @}

} // namespace cv::oclreg

#endif
