#ifndef OPENCV_OCLREG_RESAMPLE_HPP
#define OPENCV_OCLREG_RESAMPLE_HPP

#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

enum class Interpolation { Nearest, Linear, BSpline, Label };

/** @brief Settings of resample(). */
struct CV_EXPORTS_W_SIMPLE ResampleOptions {
    CV_WRAP ResampleOptions() = default;

    CV_PROP_RW Interpolation interpolation = Interpolation::Linear;
    CV_PROP_RW double outsideValue = 0; //!< The result where a point falls outside the source.
    CV_PROP_RW String device;           //!< A device name. Empty: where the data is.
};

/** @brief result(x) = src(transform(x)) at the voxels of @p grid, in the pixel type of @p src. */
CV_EXPORTS_W Image resample(const Image& src, const Transform& transform, const Geometry& grid,
                            const ResampleOptions& options = ResampleOptions());

//! @}

} // namespace cv::oclreg

#endif
