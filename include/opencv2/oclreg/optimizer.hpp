#ifndef OPENCV_OCLREG_OPTIMIZER_HPP
#define OPENCV_OCLREG_OPTIMIZER_HPP

#include <cmath>
#include <vector>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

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

//! @}

} // namespace cv::oclreg

#endif
