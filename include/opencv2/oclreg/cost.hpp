#ifndef OPENCV_OCLREG_COST_HPP
#define OPENCV_OCLREG_COST_HPP

#include "opencv2/oclreg/image.hpp"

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

//! @}

} // namespace cv::oclreg

#endif
