#ifndef OPENCV_OCLREG_SAMPLER_HPP
#define OPENCV_OCLREG_SAMPLER_HPP

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief How the sampler finds a value between voxels. */
enum class SamplerInterpolation {
    Nearest, //!< Ties go to the even index.
    Linear,
    Cubic, //!< Cubic convolution with a = -0.75.
};

/** @brief What the sampler finds outside an image. */
enum class SamplerBorder {
    Zero,   //!< Zeros, which blend with the outermost voxels.
    Edge,   //!< The nearest outermost voxel.
    Mirror, //!< The image reflected about its corners, as SamplerOptions::alignCorners places them.
};

/** @brief Settings of sample() and sampleGradients(). With `normalized`, the others default to `grid_sample`'s. */
struct CV_EXPORTS_W_SIMPLE SamplerOptions {
    CV_WRAP SamplerOptions() = default;

    //! Whether coordinates run from -1 to 1 between the image's corners. Otherwise they are indices.
    CV_PROP_RW bool normalized = false;
    //! Whether the corners are the centres of the outermost voxels. Otherwise they are their outer edges.
    CV_PROP_RW bool alignCorners = false;
    CV_PROP_RW SamplerBorder border = SamplerBorder::Zero;                        //!< As `padding_mode`.
    CV_PROP_RW SamplerInterpolation interpolation = SamplerInterpolation::Linear; //!< As `mode`.
    CV_PROP_RW String device; //!< A device name. Empty: where the data is.
};

/** @brief Interpolates 2D or 3D images at points, whose coordinates are in the order x, y[, z].

Inputs have any depth, and results are `CV_32F`. A point with a NaN coordinate gives 0. The points' channels choose the
layout, in which `P` stands for the one to three axes over which the points are arranged:

| Layout | images | points | dst |
|---|---|---|---|
| one image | [D x] H x W, C channels | P, 2 or 3 channels | P, C channels |
| a batch | N x [D x] H x W, C channels | N x P, 2 or 3 channels | N x P, C channels |
| tensors | N x C x [D x] H x W | N x P x (2 or 3), one channel | N x C x P |
*/
CV_EXPORTS_W void sample(InputArray images, InputArray points, OutputArray dst,
                         const SamplerOptions& options = SamplerOptions());

/** @brief The gradients of a loss by the images and by the points, from its gradient by the result of sample().

Each has the shape of its input, and the depth `CV_32F`. Pass noArray() for one that is not needed.

The image gradient is the same on every run. Its terms are rounded to within 2^-20 of the largest magnitude in that
image's part of @p dstGradient. If the part holds a NaN or an infinity, all of that image's gradient is NaN.
*/
CV_EXPORTS_W void sampleGradients(InputArray images, InputArray points, InputArray dstGradient,
                                  OutputArray imageGradient, OutputArray pointGradient,
                                  const SamplerOptions& options = SamplerOptions());

/** @brief sample() for images, whose frames are the batch. @p points has a channel for each axis of @p image, and gives
the result its grid. The geometry of @p image plays no part. */
CV_EXPORTS_AS(sampleImage)
Image sample(const Image& image, const Image& points, const SamplerOptions& options = SamplerOptions());

/** @brief The results of sampleGradients() for images. */
struct CV_EXPORTS_W_SIMPLE SamplerGradients {
    CV_PROP Image image;  //!< The gradient by the image's values.
    CV_PROP Image points; //!< The gradient by the coordinates.
};

/** @brief sampleGradients() for images. */
CV_EXPORTS_AS(sampleImageGradients)
SamplerGradients sampleGradients(const Image& image, const Image& points, const Image& dstGradient,
                                 const SamplerOptions& options = SamplerOptions());

//! @}

} // namespace cv::oclreg

#endif
