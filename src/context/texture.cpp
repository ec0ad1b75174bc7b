#include "context/texture.hpp"

#include "context/ownership.hpp"
#include "context/queue_order.hpp"
#include "context/transfer.hpp"
#include "opencv2/oclreg/memory.hpp"

namespace cv::oclreg::detail {
namespace {

/// Either member is 0 if OpenCL has no such format.
cl_image_format formatOf(int type, Texels texels) {
    // By depth.
    constexpr std::array<cl_channel_type, 8> exact = {
        CL_UNSIGNED_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT16, CL_SIGNED_INT16, CL_SIGNED_INT32, CL_FLOAT, 0,
        CL_HALF_FLOAT};
    constexpr std::array<cl_channel_type, 8> normalized = {
        CL_UNORM_INT8, CL_SNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16, 0, CL_FLOAT, 0, CL_HALF_FLOAT};
    const int channels = CV_MAT_CN(type);
    const cl_channel_order order = channels == 1 ? CL_R : channels == 2 ? CL_RG : channels == 4 ? CL_RGBA : 0;
    return {order, (texels == Texels::Exact ? exact : normalized).at(CV_MAT_DEPTH(type))};
}

} // namespace

Texture::Texture(const ExecutionContext& context, const UMat& like, int dims, Texels texels,
                 const std::string& argument)
    : context_(context) {
    const auto refuse = [&](const std::string& reason) { CV_Error(Error::StsBadArg, argument + ": " + reason); };
    if (like.dims != dims)
        refuse(dims == 0 ? "of the image types, only image2d_t and image3d_t are supported"
                         : format("an image%dd_t cannot hold a %dD matrix", dims, like.dims));
    const cl_image_format layout = formatOf(like.type(), texels);
    if (!layout.image_channel_order || !layout.image_channel_data_type)
        refuse("OpenCL has no image format for " + typeToString(like.type()) +
               "; images have 1, 2 or 4 channels of up to 32 bits");

    const ocl::Device& device = context.getDevice();
    const std::array<size_t, 3> limit =
        dims == 2
            ? std::array<size_t, 3>{device.image2DMaxWidth(), device.image2DMaxHeight(), 1}
            : std::array<size_t, 3>{device.image3DMaxWidth(), device.image3DMaxHeight(), device.image3DMaxDepth()};
    for (int axis = 0; axis < 3; ++axis) {
        region_[axis] = axis < dims ? like.size[dims - 1 - axis] : 1;
        if (region_[axis] > limit[axis])
            refuse(format("its size along %c is %zu, but this device's images end at %zu", "xyz"[axis], region_[axis],
                          limit[axis]));
    }

    cl_image_desc description{};
    description.image_type = dims == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
    description.image_width = region_[0];
    description.image_height = region_[1];
    description.image_depth = region_[2];
    cl_int status = CL_SUCCESS;
    image_.reset(
        OCLREG_CL(clCreateImage)(contextOf(context), CL_MEM_READ_WRITE, &layout, &description, nullptr, &status));
    check(status, ("making a " + typeToString(like.type()) + " image for " + argument).c_str());
}

void Texture::load(const UMat& pixels) const {
    const bool direct = pixels.isContinuous() && pixels.u->refcount == 0;
    copy(direct ? pixels : clone(pixels, context_), false);
}

void Texture::store(const UMat& pixels) const {
    if (pixels.isContinuous() && pixels.u->refcount == 0)
        return copy(pixels, true);
    const UMat packed = allocate(context_, sizesOf(pixels), pixels.type());
    copy(packed, true);
    transfer(packed, pixels);
}

void Texture::copy(const UMat& continuous, bool toBuffer) const {
    cl_command_queue queue = queueOf(context_);
    cl_mem buffer = bufferOf(continuous.u, toBuffer);
    QueueOrder order(context_);
    order.await(continuous.u);
    const std::array<size_t, 3> origin{};
    if (toBuffer)
        OCLREG_CALL(clEnqueueCopyImageToBuffer, queue, handle(), buffer, origin.data(), region_.data(),
                    continuous.offset, 0, nullptr, nullptr);
    else
        OCLREG_CALL(clEnqueueCopyBufferToImage, queue, buffer, handle(), continuous.offset, origin.data(),
                    region_.data(), 0, nullptr, nullptr);
    order.publish();
}

Handle<cl_sampler> createSampler(const ExecutionContext& context, const Sampler& sampler, const std::string& argument) {
    const int border = sampler.border;
    const bool repeats = border == BORDER_WRAP || border == BORDER_REFLECT;
    if (repeats ? !sampler.normalizedCoordinates : border != BORDER_REPLICATE && border != BORDER_CONSTANT)
        CV_Error(Error::StsBadArg, argument + ": a sampler's border is BORDER_REPLICATE or BORDER_CONSTANT, or with "
                                              "normalized coordinates also BORDER_WRAP or BORDER_REFLECT");
    const cl_addressing_mode addressing = border == BORDER_WRAP       ? CL_ADDRESS_REPEAT
                                          : border == BORDER_REFLECT  ? CL_ADDRESS_MIRRORED_REPEAT
                                          : border == BORDER_CONSTANT ? CL_ADDRESS_CLAMP
                                                                      : CL_ADDRESS_CLAMP_TO_EDGE;
    return OCLREG_CREATE(clCreateSampler, contextOf(context), sampler.normalizedCoordinates, addressing,
                         sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
}

} // namespace cv::oclreg::detail
