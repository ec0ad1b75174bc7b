#ifndef OPENCV_OCLREG_RESAMPLE_HPP
#define OPENCV_OCLREG_RESAMPLE_HPP

#include "opencv2/oclreg/transform.hpp"

#include <optional>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief How a value between voxels is found. Nearest and Label copy values exactly; the others work in float32. */
enum class Interpolation {
    Nearest, //!< Ties go to the higher index.
    Linear,
    BSpline, //!< Through the voxel values, with the image mirrored at its edges.
    Label    //!< The value of greatest linear weight. All the channels of a pixel make one label.
};

/** @brief ITK's border: the image ends half a voxel beyond its outermost centres, with no blending. */
constexpr int BORDER_CUTOFF = -1;

/** @brief Settings of resample(). */
struct CV_EXPORTS_W_SIMPLE ResampleOptions {
    CV_WRAP ResampleOptions() = default;

    CV_PROP_RW Interpolation interpolation = Interpolation::Linear; //!< Use Label or Nearest for a segmentation.
    CV_PROP_RW double outsideValue = 0; //!< The result where a point falls outside the source.
    CV_PROP_RW String device;           //!< A device name. Empty: where the data is.
    CV_PROP_RW int splineOrder = 3;     //!< From 0 to 5, for Interpolation::BSpline.
    /** BORDER_CUTOFF, or OpenCV's `BORDER_CONSTANT`, `_REPLICATE`, `_REFLECT`, `_REFLECT_101` or `_WRAP`. */
    CV_PROP_RW int border = BORDER_CUTOFF;
    /** The bytes that the call may take on its device; 0 for what is free there. A larger job is done in tiles. */
    CV_PROP_RW size_t memoryBudget = 0;
    /** Of the result; by default the source's. Integers round and saturate. */
    CV_PROP_RW std::optional<PixelType> pixelType;
};

/** @brief result(x) = src(transform(x)) at the voxels of @p grid, for each channel and frame. */
CV_EXPORTS_W Image resample(const Image& src, const Transform& transform, const Geometry& grid,
                            const ResampleOptions& options = ResampleOptions());

/** @overload
For a 2D or 3D Mat or UMat, whose world coordinates are its indices x, y, z. @p dst has the size of @p grid, or by
default that of @p src. It may be @p src itself.
*/
CV_EXPORTS_W void resample(InputArray src, OutputArray dst, const Transform& transform,
                           const Geometry& grid = Geometry(), const ResampleOptions& options = ResampleOptions());

//! @}

} // namespace cv::oclreg

#endif
