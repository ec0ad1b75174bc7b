#include "image/array_call.hpp"

#include "context/outputs.hpp"
#include "context/transfer.hpp"
#include "image/arrays.hpp"
#include "image/host_memory.hpp"
#include "opencv2/oclreg/context.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

Engine engineFor(const String& device, const std::vector<_InputArray>& inputs, const std::vector<_OutputArray>& outputs,
                 double coreSeconds) {
    for (const _OutputArray& output : outputs)
        requireCurrent(output, "dst");
    const auto onDevice = [](InputArray array) { return array.isUMat() || array.isUMatVector(); };
    return Engine::selectForArrays(device,
                                   std::any_of(inputs.begin(), inputs.end(), onDevice) ||
                                       std::any_of(outputs.begin(), outputs.end(), onDevice),
                                   coreSeconds);
}

_InputOutputArray arrayOf(const Buffer& buffer) {
    return buffer.host.empty() ? _InputOutputArray(buffer.device) : _InputOutputArray(buffer.host);
}

} // namespace

ArrayCall::ArrayCall(const String& device, const std::vector<_InputArray>& inputs,
                     const std::vector<_OutputArray>& outputs, double coreSeconds)
    : engine_(engineFor(device, inputs, outputs, coreSeconds)) {
    for (const _InputArray& input : inputs)
        inUse_.push_back(input.isUMat() ? Buffer{{}, input.getUMat(), {}} : Buffer{input.getMat(), {}, {}});
}

Buffer ArrayCall::direct(InputArray array) const {
    if (array.isUMat() != engine_.onOpenCL() || !array.isContinuous())
        return {};
    if (!array.isUMat())
        return {array.getMat(), {}, {}};
    const UMat m = array.getUMat();
    return m.offset == 0 && isCompatible(m, engine_.context()) ? Buffer{{}, m, {}} : Buffer();
}

Buffer ArrayCall::allocate(const std::vector<int>& sizes, int type) const {
    if (engine_.onOpenCL())
        return {{}, oclreg::allocate(engine_.context(), sizes, type), {}};
    return {allocateHost(sizes, type), {}, {}};
}

bool ArrayCall::overlapsAnother(const Buffer& buffer) const {
    return std::any_of(inUse_.begin(), inUse_.end(), [&](const Buffer& other) {
        return buffer.host.empty() ? buffer.device.u == other.device.u
                                   : buffer.host.data < other.host.dataend && other.host.data < buffer.host.dataend;
    });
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
    if (array.isMat() && array.empty() && !array.fixedType() && !engine_.onOpenCL())
        array.getMatRef() = allocateHost(sizes, type);
    createOutput(array, sizes, type);
    Buffer buffer = direct(array);
    if (buffer.empty() || overlapsAnother(buffer)) {
        buffer = allocate(sizes, type);
        pending_.emplace_back(buffer, array);
    }
    return buffer;
}

Image ArrayCall::outputImage(OutputArray array, const Geometry& geometry, PixelType type, int channels) {
    const Buffer buffer = output(array, matrixSizes(geometry), CV_MAKETYPE(storageDepth(type), channels));
    return Image(arrayOf(buffer), geometry);
}

void ArrayCall::finish() const {
    for (const auto& [buffer, array] : pending_)
        transfer(arrayOf(buffer), array);
}

} // namespace cv::oclreg::detail
