#ifndef OPENCV_OCLREG_REGISTRATION_HPP
#define OPENCV_OCLREG_REGISTRATION_HPP

#include "opencv2/oclreg/metric.hpp"
#include "opencv2/oclreg/transform.hpp"

#include <functional>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief The family of mappings to fit. Each runs the simpler stages that it needs first. */
enum class TransformKind { Translation, Rigid, Similarity, Affine, Homography, BSpline, Deformable };

/** @brief The trade between time and accuracy. */
enum class Preset { Fast, Default, Accurate };

/** @brief Why a stage ended. */
enum class StopReason { Converged, IterationLimit, NoOverlap, Cancelled };

/** @brief Whether a result can be trusted. */
enum class Verdict { Success, Failure, Cancelled };

/** @brief The lower-case name, as the command and the report spell it, such as `mutual-information`. */
CV_EXPORTS String nameOf(Metric metric);
/** @overload */
CV_EXPORTS String nameOf(TransformKind kind);
/** @overload */
CV_EXPORTS String nameOf(Preset preset);
/** @overload */
CV_EXPORTS String nameOf(StopReason reason);
/** @overload */
CV_EXPORTS String nameOf(Verdict verdict);

/** @brief How far a registration has come. */
struct Progress {
    String stage;        //!< As StageReport::name.
    double fraction = 0; //!< Of the whole job, rising from 0 to 1.
};

/** @brief Settings of registerImages(). The defaults suit most pairs. */
struct CV_EXPORTS_W_SIMPLE RegistrationOptions {
    CV_WRAP RegistrationOptions() = default;

    CV_PROP_RW TransformKind transform = TransformKind::Deformable; //!< What to fit.
    CV_PROP_RW Metric metric = Metric::Auto;                        //!< What to compare.
    CV_PROP_RW Preset preset = Preset::Default;                     //!< How hard to try.
    CV_PROP_RW double smoothness = 1;              //!< From 0.25 to 8. Higher gives a stiffer deformation.
    CV_PROP_RW Image fixedMask;                    //!< Only non-zero voxels count. It may have its own grid.
    CV_PROP_RW Image movingMask;                   //!< The same for the moving image.
    CV_PROP_RW Transform initial;                  //!< A start to refine in place of the start search.
    CV_PROP_RW std::vector<Vec3d> fixedLandmarks;  //!< World points that should map onto movingLandmarks.
    CV_PROP_RW std::vector<Vec3d> movingLandmarks; //!< One for each of fixedLandmarks.
    CV_PROP_RW String device;                      //!< A device name. Empty: where the data is.
    /** The bytes that the call may take on its device; 0 for what is free there. A larger job skips fine levels. */
    CV_PROP_RW size_t memoryBudget = 0;
    /** Called on the caller's thread. Returning false cancels, and the result holds the estimate so far. */
    std::function<bool(const Progress&)> progress;
};

/** @brief What one stage did. */
struct CV_EXPORTS_W_SIMPLE StageReport {
    CV_PROP String name;                                   //!< `search`, or the name of a TransformKind.
    CV_PROP String metric;                                 //!< What it minimised.
    CV_PROP int levels = 0;                                //!< Of its pyramid.
    CV_PROP int iterations = 0;                            //!< Over all levels.
    CV_PROP double initialCost = 0;                        //!< At the start of its last level.
    CV_PROP double finalCost = 0;                          //!< At the end of that level.
    CV_PROP StopReason stopReason = StopReason::Converged; //!< Why that level ended.
    CV_PROP double seconds = 0;                            //!< Wall time.
};

/** @brief The mapping that registerImages() found, and how it got there. */
struct CV_EXPORTS_W_SIMPLE RegistrationResult {
    /** From fixed to moving points: one linear transform, or the composition of a B-spline or field and then a linear
    transform. After a non-linear initial transform, its steps follow these. */
    CV_PROP Transform transform;
    CV_PROP Image fixed;                        //!< The fixed input, sharing its pixels.
    CV_PROP Image moving;                       //!< The moving input, sharing its pixels.
    CV_PROP Verdict verdict = Verdict::Success; //!< Check it before using the transform.
    CV_PROP String reason;                      //!< The grounds for the verdict, as a sentence.
    CV_PROP String device;                      //!< The device that did the work.
    CV_PROP std::vector<StageReport> stages;    //!< In the order in which they ran.
    CV_PROP int skippedLevels = 0;              //!< How often the images were halved first, to fit the memory budget.
    CV_PROP double minJacobian = 1;             //!< The least Jacobian determinant over the fixed grid.
    CV_PROP double maxJacobian = 1;             //!< The greatest.
    CV_PROP int64 foldedVoxels = 0;             //!< Fixed voxels where the deformation turns space inside out.
    CV_PROP double seconds = 0;                 //!< Wall time of the whole call.
};

/** @brief Finds the transform T for which moving(T(x)) matches fixed(x). */
CV_EXPORTS_W RegistrationResult registerImages(const Image& fixed, const Image& moving,
                                               const RegistrationOptions& options = RegistrationOptions());

/** @overload
For 2D or 3D matrices, with unit spacing. */
CV_EXPORTS_W RegistrationResult registerImages(InputArray fixed, InputArray moving,
                                               const RegistrationOptions& options = RegistrationOptions());

/** @brief Finds the matrix that aligns two pictures, in the manner of `findTransformECC` but from any start.

@param templateImage The fixed picture, of any depth, grey or colour.
@param inputImage The moving picture. Its size and type may differ.
@param warpMatrix Receives the mapping from template to input pixels, for `warpAffine` or `warpPerspective` with
`WARP_INVERSE_MAP`. It is 2 x 3, or 3 x 3 for a homography, and `CV_32F` unless it comes in as `CV_64F`. If it comes in
as anything but empty or the identity, that is the start.
@param motionType From TransformKind::Translation to TransformKind::Homography.
@param inputMask Marks the pixels of @p inputImage that count.
@param options Everything else.
*/
CV_EXPORTS_W RegistrationResult findTransform(InputArray templateImage, InputArray inputImage,
                                              InputOutputArray warpMatrix,
                                              TransformKind motionType = TransformKind::Affine,
                                              InputArray inputMask = noArray(),
                                              const RegistrationOptions& options = RegistrationOptions());

/** @brief Registers two pictures, and gives the `CV_32FC2` map with which `remap` warps @p moving onto @p fixed. */
CV_EXPORTS_W RegistrationResult findDenseMap(InputArray fixed, InputArray moving, OutputArray map,
                                             const RegistrationOptions& options = RegistrationOptions());

//! @}

} // namespace cv::oclreg

#endif
