#ifndef OPENCV_OCLREG_PARAMETRIC_HPP
#define OPENCV_OCLREG_PARAMETRIC_HPP

#include "opencv2/oclreg/cost.hpp"
#include "opencv2/oclreg/optimizer.hpp"
#include "opencv2/oclreg/transform.hpp"

#include <functional>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief The settings of one level. */
struct ParametricLevel {
    std::vector<CostTerm> terms = {CostTerm()}; //!< The cost is their weighted sum.
    bool relativeWeights = false;       //!< Each term's gradient is first scaled to the length of the first term's.
    StepRule steps;                     //!< How it is minimised.
    Vec3d nodeSpacing = Vec3d::all(16); //!< Of a B-spline, in world units.
    int stiffEdge = 0;                  //!< So many outer layers of nodes hardly move.
    int exactInterval = 1;              //!< Exact terms are recorded for every so many iterations.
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
