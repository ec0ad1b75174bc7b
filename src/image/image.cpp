#include "opencv2/oclreg/image.hpp"

#include "context/place.hpp"
#include "image/arrays.hpp"
#include "image/pixels.hpp"

#include <climits>
#include <ostream>

namespace cv::oclreg {
namespace {

std::string describeSize(const Geometry& grid) {
    const std::string plane = format("%d x %d", grid.size[0], grid.size[1]);
    return grid.dims == 3 ? plane + format(" x %d", grid.size[2]) : plane;
}

void requireSameSize(const Geometry& given, const Geometry& ofPixels) {
    given.validate();
    if (given.dims != ofPixels.dims || given.size != ofPixels.size)
        CV_Error(Error::StsUnmatchedSizes,
                 "the geometry is " + describeSize(given) + ", but the pixels are " + describeSize(ofPixels));
}

std::vector<int> matrixSizesOf(const Image& image) {
    std::vector<int> sizes = detail::matrixSizes(image.geometry());
    if (!image.frameAxes().empty())
        sizes.insert(sizes.begin(), image.frames());
    return sizes;
}

} // namespace

Image::Image(InputArray pixels, const Geometry& geometry) : Image(pixels, geometry, detail::Wrapping::Shared) {}

Image::Image(InputArray pixels, const Geometry& geometry, detail::Wrapping wrapping) {
    if (pixels.empty() && geometry.dims == 0)
        return;
    std::vector<int> sizes = detail::sizesOf(pixels);
    if (sizes.size() == 1) // What OpenCV 4 takes for a row, OpenCV 5 takes for 1D.
        sizes.insert(sizes.begin(), 1);
    if (pixels.empty() || (sizes.size() != 2 && sizes.size() != 3))
        CV_Error_(Error::StsBadArg, ("an image needs a 2D or 3D matrix, not %s",
                                     pixels.empty() ? "an empty one" : format("a %zuD one", sizes.size()).c_str()));
    geometry_ = sizes.size() == 2 ? Geometry(Size(sizes[1], sizes[0])) : Geometry(Vec3i(sizes[2], sizes[1], sizes[0]));
    if (geometry.dims != 0) {
        requireSameSize(geometry, geometry_);
        geometry_ = geometry;
    }
    type_ = pixelTypeOf(pixels.depth());
    channels_ = pixels.channels();
    pixels_ = detail::Pixels::wrap(pixels, wrapping);
}

Image::Image(const Geometry& geometry, PixelType type, int channels, const std::vector<FrameAxis>& frameAxes)
    : geometry_(geometry), type_(type), channels_(channels), frameAxes_(frameAxes) {
    geometry.validate();
    if (channels < 1 || channels > CV_CN_MAX)
        CV_Error_(Error::StsBadArg, ("an image has 1 to %d channels, not %d", CV_CN_MAX, channels));
    double frameCount = 1;
    for (const FrameAxis& axis : frameAxes) {
        if (axis.size < 1)
            CV_Error_(Error::StsBadSize, ("a frame axis has the size %d, but must have a positive one", axis.size));
        frameCount *= axis.size;
    }
    const double bytes = frameCount * geometry.size[0] * geometry.size[1] * geometry.size[2] * channels *
                         static_cast<double>(sizeOf(type));
    if (frameCount > INT_MAX || bytes > static_cast<double>(PTRDIFF_MAX))
        CV_Error_(Error::StsNoMem, ("an image of %g bytes in %g frames is too large", bytes, frameCount));

    pixels_ = std::make_shared<detail::Pixels>(matrixSizesOf(*this), CV_MAKETYPE(storageDepth(type), channels));
}

bool Image::empty() const {
    return !pixels_;
}

const Geometry& Image::geometry() const {
    return geometry_;
}

PixelType Image::pixelType() const {
    return type_;
}

int Image::channels() const {
    return channels_;
}

const std::vector<FrameAxis>& Image::frameAxes() const {
    return frameAxes_;
}

int Image::frames() const {
    int count = 1;
    for (const FrameAxis& axis : frameAxes_)
        count *= axis.size;
    return count;
}

Image Image::withGeometry(const Geometry& geometry) const {
    requireSameSize(geometry, geometry_);
    Image result = *this;
    result.geometry_ = geometry;
    return result;
}

Image Image::withPixels(InputArray pixels) const {
    if (empty() || detail::sizesOf(pixels) != matrixSizesOf(*this) ||
        pixels.type() != CV_MAKETYPE(storageDepth(type_), channels_))
        CV_Error(Error::StsUnmatchedSizes, "the matrix lacks the sizes or the type of this image: " + toString());
    Image result = *this;
    result.pixels_ = detail::Pixels::wrap(pixels);
    return result;
}

Mat Image::mat(Access access) const {
    return empty() ? Mat() : pixels_->onHost(access);
}

UMat Image::umat(const ocl::OpenCLExecutionContext& context, Access access) const {
    return empty() ? UMat() : pixels_->inContext(context, access);
}

ocl::OpenCLExecutionContext Image::home() const {
    return empty() ? ocl::OpenCLExecutionContext() : pixels_->home();
}

void Image::flush() const {
    if (!empty())
        pixels_->flush();
}

void Image::keepStaleCopies(bool keep) const {
    if (!empty())
        pixels_->keepStaleCopies(keep);
}

TransferCounts Image::transfers() const {
    return empty() ? TransferCounts() : pixels_->transfers();
}

String Image::toString() const {
    if (empty())
        return "empty image";
    std::string text = describeSize(geometry_) + " " + nameOf(type_);
    if (channels_ > 1)
        text += format(", %d channels", channels_);
    if (!frameAxes_.empty())
        text += format(", %d frames", frames());
    return text + "; " + pixels_->describeCopies();
}

std::ostream& operator<<(std::ostream& stream, const Image& image) {
    return stream << image.toString();
}

} // namespace cv::oclreg
