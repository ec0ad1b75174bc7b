#ifndef OPENCV_OCLREG_MOTION_HPP
#define OPENCV_OCLREG_MOTION_HPP

#include "opencv2/oclreg/registration.hpp"
#include "opencv2/oclreg/resample.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief How a frame's motion was found. */
enum class FrameStatus {
    Tracked,   //!< From that of the frame before.
    Recovered, //!< By a search of all poses, after a jump.
    Lost,      //!< Not at all: the frame is blank, or unlike the reference. It keeps the last good transform.
};

/** @brief `tracked`, `recovered` or `lost`. */
CV_EXPORTS String nameOf(FrameStatus status);

/** @brief The motion of one frame. */
struct CV_EXPORTS FrameMotion {
    Transform transform; //!< From reference points to those of the frame.
    Vec3d translation;   //!< How far the middle of the reference has moved, in world units.
    Vec3d angles;        //!< Of the nearest rotation, in radians, as Transform::euler() takes them.
    double step = 0;     //!< How far the reference's detail has moved since the frame before, as a root mean square.
    double match = 0;    //!< The mean squared correlation of small patches, from 0 to 1.
    FrameStatus status = FrameStatus::Tracked; //!< Whether to trust it.
};

/** @brief Settings of motion correction. */
struct CV_EXPORTS MotionOptions {
    TransformKind transform = TransformKind::Rigid; //!< From Translation to Homography.
    Image mask;                                     //!< Only its non-zero voxels of the reference count.
    ResampleOptions resampling;                     //!< For the corrected frames. Its device is not used.
    int64 referenceFrame = 0; //!< The frame that correctMotion() takes if it is given no reference.
    String device;            //!< A device name. Empty: where the data is.
    /** Called by correctMotion() on the caller's thread, after each frame and while waiting. It may throw to stop. */
    std::function<void(const Progress&)> progress;
};

/** @brief Follows the motion of frames against one reference, which it prepares once. Not for two threads at once. */
class CV_EXPORTS MotionTracker {
public:
    /** @brief Throws if the reference is constant. */
    explicit MotionTracker(const Image& reference, const MotionOptions& options = MotionOptions());
    /** @brief Finds a frame's motion, starting from the last. Its grid, pixel type and brightness may be its own. */
    FrameMotion track(const Image& frame);

private:
    class Impl;
    std::shared_ptr<Impl> impl_;
};

//! @}

} // namespace cv::oclreg

#endif
