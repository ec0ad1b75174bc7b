#ifndef OPENCV_OCLREG_IO_RESULTS_HPP
#define OPENCV_OCLREG_IO_RESULTS_HPP

#include "opencv2/oclreg/registration.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief Settings of saveResult(). */
struct CV_EXPORTS_W_SIMPLE SaveOptions {
    CV_WRAP SaveOptions() = default;

    /** The fixed image's file, if it has one. `warped` gets its format if that can hold it, and otherwise `.nii.gz`. */
    CV_PROP_RW String fixedPath;
    CV_PROP_RW String movingPath;               //!< The moving image's file, if it has one.
    CV_PROP_RW std::vector<String> otherInputs; //!< These, like the two images, are never overwritten.
    CV_PROP_RW String fieldPath;                //!< If set, receives the whole mapping as one field on the fixed grid.
    CV_PROP_RW String device;                   //!< Where to resample. Empty: where the data is.
    CV_PROP_RW size_t memoryBudget = 0;         //!< For `warped`, as in ResampleOptions.
};

/** @brief Writes `warped`, `overlay.png`, the transform's files and `report.json` into @p folder, which may exist.

All are written in full before any earlier file is replaced.
*/
CV_EXPORTS_W void saveResult(const RegistrationResult& result, const String& folder,
                             const SaveOptions& options = SaveOptions());

/** @brief Creates @p folder, and throws now what would keep saveResult() from writing a result of this @p kind. */
CV_EXPORTS_W void prepareResultFolder(const String& folder, TransformKind kind,
                                      const SaveOptions& options = SaveOptions());

/** @brief The grids of the two images whose result is in @p folder. */
CV_EXPORTS_W void readResultGrids(const String& folder, CV_OUT Geometry& fixed, CV_OUT Geometry& moving);

/** @brief An RGB picture of the fixed image in magenta and the moving one in green, before and after.

A volume is shown in three planes through its middle, to scale and as a radiologist views them.
*/
CV_EXPORTS_W Mat drawOverlay(const Image& fixed, const Image& moving, const Transform& transform);

//! @}

} // namespace cv::oclreg

#endif
