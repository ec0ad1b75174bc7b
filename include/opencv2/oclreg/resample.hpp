#ifndef OPENCV_OCLREG_RESAMPLE_HPP
#define OPENCV_OCLREG_RESAMPLE_HPP

#include "opencv2/oclreg/transform.hpp"

#include <functional>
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

/** @brief Some of a grid's voxels, counted along x, y and z. In 2D, it starts at z = 0 and is one voxel deep. */
struct Box {
    Vec3i first; //!< The index of its first voxel.
    Vec3i size;  //!< Its number of voxels along each axis.

    /** @brief The number of voxels. */
    double total() const { return static_cast<double>(size[0]) * size[1] * size[2]; }
};

/** @brief Gives a box of an image, with all its channels and frames. Only the size of the result's geometry counts. */
using BoxReader = std::function<Image(const Box&)>;

/** @brief One @p box of what resample() would give, for a source that is not in memory.

@p outline has the source's geometry, pixel type, channels and frames, but its pixels are never allocated. @p read is
asked, on this thread, only for what the box needs: once, unless that exceeds the memory budget or wraps around an edge.
The values are resample()'s own, except that a B-spline's may differ by 1e-6 of the source's range.
*/
CV_EXPORTS Image resampleBox(const Image& outline, const BoxReader& read, const Transform& transform,
                             const Geometry& grid, const Box& box, const ResampleOptions& options = ResampleOptions());

//! @}

} // namespace cv::oclreg

#endif
