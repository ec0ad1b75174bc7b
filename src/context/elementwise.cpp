#include "context/elementwise.hpp"

#include "context/elementwise.cl.hpp"
#include "context/launcher.hpp"
#include "context/place.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace cv::oclreg::detail {
namespace {

using ULong4 = std::array<uint64_t, 4>;

/// A kernel of elementwise.cl. Its first arguments are the extent, then a buffer and a layout for each operand.
class ElementwiseKernel {
public:
    /// The first operand is written. An empty one is passed as a null pointer.
    ElementwiseKernel(const char* name, const std::string& options, std::vector<UMat> operands)
        : context_(oclreg::ownerOf(operands[0])),
          launcher_(context_, "elementwise", sources::elementwise, options, name), operands_(std::move(operands)),
          nextArgument_(1 + 2 * static_cast<int>(operands_.size())) {}

    template <class Value>
    void add(const Value& value) {
        launcher_.setValue(nextArgument_++, &value, sizeof(value));
    }

    /// An element is a pixel, or with `byChannel` one channel of it.
    void run(bool byChannel) {
        const std::vector<int> sizes = sizesOf(operands_[0]);
        Extent extent(sizes.begin(), sizes.end());
        if (byChannel)
            extent.push_back(operands_[0].channels());
        std::vector<Place> places;
        for (const UMat& operand : operands_) {
            launcher_.setBuffer(1 + 2 * static_cast<int>(places.size()), operand, places.empty());
            places.push_back(operand.empty() ? Place() : Place(operand));
            places.back().steps.resize(extent.size(), operand.empty() ? 0 : operand.elemSize1());
        }
        collapse(extent, places);

        const size_t count = volume(extent, 3);
        const size_t group = std::min<size_t>(256, context_.getDevice().maxWorkGroupSize());
        setInnerAxes(0, extent, 1, count);
        forEachBox(extent, places, 3, [&](const std::vector<Place>& box) {
            for (size_t i = 0; i < box.size(); ++i)
                setInnerAxes(2 + 2 * static_cast<int>(i), box[i].steps, 0, box[i].offset);
            launcher_.run({(count + group - 1) / group * group, 1, 1}, {group, 1, 1});
        });
    }

private:
    void setInnerAxes(int index, const std::vector<size_t>& values, size_t beyond, size_t last) {
        const ULong4 packed = {values.back(), fromInnermost(values, 1, beyond), fromInnermost(values, 2, beyond), last};
        launcher_.setValue(index, &packed, sizeof(packed));
    }

    ocl::OpenCLExecutionContext context_;
    Launcher launcher_;
    std::vector<UMat> operands_;
    int nextArgument_;
};

void assign(const UMat& dst, const UMat& src, const UMat& mask, const ULong4& value) {
    const size_t bytes = dst.elemSize1();
    const std::string bits = bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 4 ? "uint" : "ulong";
    ElementwiseKernel kernel("assign", "-D BITS=" + bits, {dst, src, mask});
    kernel.add(dst.channels());
    kernel.add(mask.channels() > 1 ? 1 : 0);
    kernel.add(value);
    kernel.run(false);
}

} // namespace

const char* openclTypeOf(int depth) {
    static constexpr std::array names = {"uchar", "char", "ushort", "short", "int", "float", "double", "half"};
    if (depth < 0 || depth > CV_16F)
        CV_Error_(Error::StsUnsupportedFormat, ("matrices of depth %d are not supported on a device", depth));
    return names[depth];
}

void copyMaskedOnDevice(const UMat& src, const UMat& dst, const UMat& mask) {
    assign(dst, src, mask, {});
}

void fillOnDevice(const UMat& dst, const Scalar& value, const UMat& mask) {
    Mat rounded;
    Mat(value, false).convertTo(rounded, dst.depth());
    ULong4 bits{};
    for (int channel = 0; channel < 4; ++channel)
        std::memcpy(&bits[channel], rounded.data + channel * dst.elemSize1(), dst.elemSize1());
    assign(dst, UMat(), mask, bits);
}

void convertOnDevice(const UMat& src, const UMat& dst, double alpha, double beta) {
    const auto either = [&](int depth) { return src.depth() == depth || dst.depth() == depth; };
    const ocl::Device device = oclreg::ownerOf(dst).getDevice();
    const bool hasDoubles = device.doubleFPConfig() != 0;
    if (either(CV_64F) && !hasDoubles)
        CV_Error(Error::OpenCLDoubleNotSupported, device.name() + " cannot convert CV_64F: it has no double precision");
    const bool useDoubles = hasDoubles && (either(CV_64F) || either(CV_32S));

    const char* target = openclTypeOf(dst.depth());
    const std::string options =
        format("-D SRC=%s -D DST=%s -D WORK=%s -D ROUND=convert_%s%s%s%s", openclTypeOf(src.depth()), target,
               useDoubles ? "double" : "float", target, dst.depth() < CV_32F ? "_sat_rte" : "",
               src.depth() == CV_16F ? " -D SRC_IS_HALF" : "", dst.depth() == CV_16F ? " -D DST_IS_HALF" : "");
    ElementwiseKernel kernel("convert", options, {dst, src});
    for (const double coefficient : {alpha, beta})
        if (useDoubles)
            kernel.add(coefficient);
        else
            kernel.add(static_cast<float>(coefficient));
    kernel.run(true);
}

} // namespace cv::oclreg::detail
