#include "compute/array_call.hpp"

#include "context/outputs.hpp"
#include "context/selection.hpp"
#include "context/transfer.hpp"
#include "image/host_memory.hpp"
#include "opencv2/oclreg/context.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

Engine engineFor(const String& device, const std::vector<_InputArray>& inputs, const std::vector<_OutputArray>& outputs,
                 double coreSeconds, const std::vector<Image>& otherData) {
    for (const _OutputArray& output : outputs)
        requireCurrent(output, "dst");
    const auto onDevice = [](InputArray array) { return array.isUMat() || array.isUMatVector(); };
    if (std::any_of(inputs.begin(), inputs.end(), onDevice) || std::any_of(outputs.begin(), outputs.end(), onDevice))
        return Engine::selectForArrays(device, true, coreSeconds);
    // The outputs are not made yet, but are about as large as the inputs.
    double bytes = 0;
    for (const _InputArray& input : inputs)
        bytes += 2.0 * static_cast<double>(input.total() * CV_ELEM_SIZE(input.type()));
    return Engine::select(device, otherData, coreSeconds, bytes);
}

/// The bytes that a buffer has on the host. A UMat may have some: it can be a view of a Mat, or the other way round.
std::pair<const uchar*, const uchar*> hostBytes(const Buffer& buffer) {
    const UMatData* shared = buffer.device.u;
    if (shared && shared->data)
        return {shared->data, shared->data + shared->size};
    return {buffer.host.data, buffer.host.dataend};
}

bool overlap(const Buffer& a, const Buffer& b) {
    const auto first = hostBytes(a), second = hostBytes(b);
    return (a.device.u && a.device.u == b.device.u) || (first.first < second.second && second.first < first.second);
}

Buffer bufferOver(InputArray array) {
    return array.isUMat() ? Buffer{{}, array.getUMat(), {}} : Buffer{array.getMat(), {}, {}};
}

_InputOutputArray arrayOf(const Buffer& buffer) {
    return buffer.host.empty() ? _InputOutputArray(buffer.device) : _InputOutputArray(buffer.host);
}

} // namespace

ArrayCall::ArrayCall(const String& device, const std::vector<_InputArray>& inputs,
                     const std::vector<_OutputArray>& outputs, double coreSeconds, const std::vector<Image>& otherData)
    : engine_(engineFor(device, inputs, outputs, coreSeconds, otherData)) {
    for (const _InputArray& input : inputs)
        inputs_.push_back(bufferOver(input));
}

Buffer ArrayCall::direct(InputArray array) const {
    if (array.isUMat() != engine_.onOpenCL() || !array.isContinuous())
        return {};
    const Buffer buffer = bufferOver(array);
    const bool fits = !array.isUMat() || (buffer.device.offset == 0 && isCompatible(buffer.device, engine_.context()));
    return fits ? buffer : Buffer();
}

Buffer ArrayCall::allocate(const std::vector<int>& sizes, int type) const {
    if (engine_.onOpenCL())
        return {{}, oclreg::allocate(engine_.context(), sizes, type), {}};
    return {allocateHost(sizes, type), {}, {}};
}

bool ArrayCall::overlapsInput(const Buffer& buffer) const {
    return std::any_of(inputs_.begin(), inputs_.end(), [&](const Buffer& other) { return overlap(buffer, other); });
}

Buffer ArrayCall::input(InputArray array) const {
    Buffer buffer = direct(array);
    if (buffer.empty()) {
        buffer = allocate(sizesOf(array), array.type());
        transfer(array, arrayOf(buffer));
    }
    return buffer;
}

Buffer ArrayCall::output(OutputArray array, const std::vector<int>& sizes, int type) {
    if (!array.needed())
        return {};
    // An array that holds an input is left alone until the result is complete.
    if (array.empty() || !overlapsInput(bufferOver(array))) {
        if (array.isMat() && array.empty() && !array.fixedType() && !engine_.onOpenCL())
            array.getMatRef() = allocateHost(sizes, type);
        createOutput(array, sizes, type);
        // A std::vector has one shape, be the result a row or a column.
        if (Buffer buffer = direct(array); !buffer.empty() && sizesOf(array) == sizes)
            return buffer;
    }
    return pending_.emplace_back(allocate(sizes, type), array).first;
}

Image ArrayCall::outputImage(OutputArray array, const Geometry& geometry, PixelType type, int channels) {
    const Buffer buffer = output(array, matrixSizes(geometry), CV_MAKETYPE(storageDepth(type), channels));
    return Image(arrayOf(buffer), geometry);
}

void ArrayCall::finish() const {
    for (const auto& [buffer, array] : pending_) {
        const _InputOutputArray result = arrayOf(buffer);
        createOutput(array, sizesOf(result), result.type());
        copyTo(result, array);
    }
}

} // namespace cv::oclreg::detail
