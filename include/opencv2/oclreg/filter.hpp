#ifndef OPENCV_OCLREG_FILTER_HPP
#define OPENCV_OCLREG_FILTER_HPP

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @name Filters
Each takes 2D or 3D data of any pixel type, and treats every channel and frame by itself. An Image gives a new Image,
which stays on the device that made it. A Mat or UMat has a spacing of 1, and `dst` may be `src`. Axes are in the order
x, y, z, and 2D data ignores z. `device` is a device name; empty means where the data is.
@{ */

/** @brief Converts the pixel type. Integers round, ties to even, and saturate; NaN gives 0. A value that the new type
can hold is kept exactly, except that a conversion flushes float32 subnormals to 0. */
CV_EXPORTS_AS(castImage) Image cast(const Image& src, PixelType type, const String& device = "");
/** @overload */
CV_EXPORTS_W void cast(InputArray src, OutputArray dst, int depth, const String& device = "");

/** @brief Keeps one voxel in every `factors[axis]`, and at least one, with no smoothing. The grid keeps its centre. */
CV_EXPORTS_AS(shrinkImage) Image shrink(const Image& src, const Vec3i& factors, const String& device = "");
/** @overload */
CV_EXPORTS_AS(shrinkImage) Image shrink(const Image& src, int factor, const String& device = "");
/** @overload */
CV_EXPORTS_W void shrink(InputArray src, OutputArray dst, const Vec3i& factors, const String& device = "");
/** @overload */
CV_EXPORTS_W void shrink(InputArray src, OutputArray dst, int factor, const String& device = "");

/** @brief Smooths with Deriche's recursive Gaussian, as ITK does, into float32. The edge is repeated.

@p sigma is in millimetres, and at most 10000 voxels; 0 leaves an axis alone. The time does not depend on it.
*/
CV_EXPORTS_AS(gaussianImage) Image gaussian(const Image& src, const Vec3d& sigma, const String& device = "");
/** @overload */
CV_EXPORTS_AS(gaussianImage) Image gaussian(const Image& src, double sigma, const String& device = "");
/** @overload */
CV_EXPORTS_W void gaussian(InputArray src, OutputArray dst, const Vec3d& sigma, const String& device = "");
/** @overload */
CV_EXPORTS_W void gaussian(InputArray src, OutputArray dst, double sigma, const String& device = "");

/** @brief Settings of gaussianAlong(). */
struct CV_EXPORTS_W_SIMPLE GaussianOptions {
    CV_WRAP GaussianOptions() = default;

    //! 0 smooths; 1 and 2 give the smoothed image's derivatives. As in ITK, they are per voxel, not per millimetre.
    CV_PROP_RW int order = 0;
    CV_PROP_RW bool normalizeAcrossScale = false; //!< Multiplies by sigma, in millimetres, to the power of `order`.
    CV_PROP_RW String device;                     //!< A device name. Empty: where the data is.
};

/** @brief gaussian() along one axis, or its first or second derivative. @p sigma must be positive. */
CV_EXPORTS_AS(gaussianAlongImage)
Image gaussianAlong(const Image& src, int axis, double sigma, const GaussianOptions& options = GaussianOptions());
/** @overload */
CV_EXPORTS_W void gaussianAlong(InputArray src, OutputArray dst, int axis, double sigma,
                                const GaussianOptions& options = GaussianOptions());

/** @brief The float32 coefficients of the B-spline of @p order 0 to 5 that passes through the voxel values. The image
is mirrored about its outermost voxels. */
CV_EXPORTS_AS(bsplinePrefilterImage) Image bsplinePrefilter(const Image& src, int order = 3, const String& device = "");
/** @overload */
CV_EXPORTS_W void bsplinePrefilter(InputArray src, OutputArray dst, int order = 3, const String& device = "");

/** @brief Settings of pyramid(). Schedules run from the first level, usually the coarsest, to the last. */
struct CV_EXPORTS_W_SIMPLE PyramidOptions {
    CV_WRAP PyramidOptions() = default;

    CV_PROP_RW int levels = 3;             //!< From 1 to 31. Used only if neither schedule is given.
    CV_PROP_RW std::vector<Vec3i> factors; //!< By default ..., 4, 2, 1. Each is capped by the size of its axis.
    //! In millimetres. By default half a voxel of the level, but 0 for a factor of 1 on the last level.
    CV_PROP_RW std::vector<Vec3d> sigmas;
    CV_PROP_RW bool useShrink = false; //!< Picks voxels with shrink(), and does not interpolate linearly.
    CV_PROP_RW String device;          //!< A device name. Empty: where the data is.
};

/** @brief A Gaussian pyramid in float32, like elastix's generic one. Each level is made from @p src itself. */
CV_EXPORTS_AS(pyramidOfImage)
std::vector<Image> pyramid(const Image& src, const PyramidOptions& options = PyramidOptions());
/** @overload
@p dst is a vector of Mat or of UMat.
*/
CV_EXPORTS_W void pyramid(InputArray src, OutputArrayOfArrays dst, const PyramidOptions& options = PyramidOptions());

//! @}
//! @}

} // namespace cv::oclreg

#endif
