#ifndef OPENCV_OCLREG_IMAGE_HPP
#define OPENCV_OCLREG_IMAGE_HPP

#include "opencv2/oclreg/geometry.hpp"

#include <iosfwd>
#include <memory>
#include <opencv2/core/ocl.hpp>
#include <vector>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief The type of one channel of a pixel: OpenCV 4's depths, with their values, then the integers that it lacks. */
enum class PixelType { UInt8, Int8, UInt16, Int16, Int32, Float32, Float64, Float16, UInt32, Int64, UInt64 };

/** @brief The bytes of one value. */
CV_EXPORTS_W size_t sizeOf(PixelType type);
/** @brief A name such as `uint8` or `float32`. */
CV_EXPORTS_W String nameOf(PixelType type);
/** @brief The depth of the matrices that hold such values. UInt32 is kept as the bits of `CV_32S`, and the 64-bit
integers as the bits of `CV_64F`. */
CV_EXPORTS_W int storageDepth(PixelType type);
/** @brief The pixel type of an OpenCV depth. */
CV_EXPORTS_W PixelType pixelTypeOf(int depth);

/** @brief An axis beyond the spatial ones, such as time. */
struct CV_EXPORTS_W_SIMPLE FrameAxis {
    CV_PROP_RW int size = 1;       //!< The number of frames along it.
    CV_PROP_RW double spacing = 1; //!< From one frame to the next, such as seconds.
    CV_PROP_RW double origin = 0;  //!< Where the first frame lies.
};

/** @brief What a caller will do with pixels. */
enum class Access {
    Read,      //!< Other copies stay valid.
    ReadWrite, //!< Other copies become stale.
    Overwrite, //!< As ReadWrite, but the old values are not transferred.
};

/** @brief Counts of whole-image transfers. */
struct CV_EXPORTS_W_SIMPLE TransferCounts {
    CV_PROP int uploads = 0;         //!< From the host to a context.
    CV_PROP int downloads = 0;       //!< From a context to the host.
    CV_PROP int betweenContexts = 0; //!< From one context to another.
};

namespace detail {
class Pixels;
enum class Wrapping;
} // namespace detail

/** @brief Pixels with a geometry. They may be on the host and in several OpenCL contexts at once.

Copies of an Image share their pixels, as copies of a Mat do. Pixels are continuous, in the order frame, z, y, x,
channel. Their matrix has the sizes [frames,] [z,] y, x, with the first only if there are frame axes.
*/
class CV_EXPORTS_W_SIMPLE Image {
public:
    CV_WRAP Image() = default;
    /** @brief Wraps a 2D or 3D Mat or UMat, without a copy if it is continuous. With no geometry, spacing is 1.

    What is written through the image reaches @p pixels at flush(), or else when its last copy is destroyed, unless
    @p pixels only borrows its memory. After writing to the matrix directly, wrap it again. Images that wrap the
    same matrix share their pixels, as copies do; but an earlier one with writes that were not flushed lets go of the
    matrix and keeps its own values.
    */
    CV_WRAP explicit Image(InputArray pixels, const Geometry& geometry = Geometry());
    /** @brief An image whose values are not set yet. Memory is allocated where it is first used. */
    Image(const Geometry& geometry, PixelType type, int channels = 1, const std::vector<FrameAxis>& frameAxes = {});

    /** @brief Whether it has no pixels, as a default Image has none. */
    CV_WRAP bool empty() const;
    /** @brief The grid of one frame. */
    CV_WRAP const Geometry& geometry() const;
    /** @brief The type of each channel's values. */
    CV_WRAP PixelType pixelType() const;
    /** @brief The values of one pixel, such as 3 for colour or for a 3D displacement. */
    CV_WRAP int channels() const;
    /** @brief The axes beyond the spatial ones, fastest first. */
    CV_WRAP const std::vector<FrameAxis>& frameAxes() const;
    /** @brief The product of the frame axes' sizes: 1 for a plain image. */
    CV_WRAP int frames() const;

    /** @brief The same pixels on another grid of the same size. */
    CV_WRAP Image withGeometry(const Geometry& geometry) const;
    /** @brief An image like this one that wraps @p pixels, which has the sizes and the type of mat().

    Unlike the constructor, it can wrap frames, and the pixel types that OpenCV lacks.
    */
    Image withPixels(InputArray pixels) const;

    /** @brief The pixels on the host, brought up to date if need be. Ask again after any write elsewhere. */
    CV_WRAP Mat mat(Access access = Access::Read) const;
    /** @brief The pixels in @p context, brought up to date if need be. Ask again after any write elsewhere. */
    CV_WRAP UMat umat(const ocl::OpenCLExecutionContext& context, Access access = Access::Read) const;
    /** @brief The context in which the pixels were last written, or an empty one if that was on the host. */
    ocl::OpenCLExecutionContext home() const;
    /** @brief Brings the Mat or UMat that the image wraps up to date. */
    CV_WRAP void flush() const;

    /** @brief Whether a write keeps the memory of the device copies that it makes stale. By default it is freed. */
    CV_WRAP void keepStaleCopies(bool keep) const;
    /** @brief How often these pixels have been moved. */
    CV_WRAP TransferCounts transfers() const;
    /** @brief The size, the pixel type, and where the pixels are. */
    CV_WRAP String toString() const;

    //! @cond IGNORED
    Image(InputArray pixels, const Geometry& geometry, detail::Wrapping wrapping);
    //! @endcond

private:
    Geometry geometry_;
    PixelType type_ = PixelType::UInt8;
    int channels_ = 0;
    std::vector<FrameAxis> frameAxes_;
    std::shared_ptr<detail::Pixels> pixels_;
};

/** @brief Prints Image::toString(). */
CV_EXPORTS std::ostream& operator<<(std::ostream& stream, const Image& image);

//! @}

} // namespace cv::oclreg

#endif
