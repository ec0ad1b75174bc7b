// Between OpenCV's array arguments and an engine's buffers.
#pragma once

#include "compute/engine.hpp"
#include "image/arrays.hpp"

namespace cv::oclreg::detail {

/// Binds the array arguments of one public call to an engine.
/// A kernel writes straight into an output where it can. Where that is a strided view, is on another device or shares
/// memory with an input, it writes to new memory, which finish() copies over.
class ArrayCall {
public:
    /// Throws if an output belongs to another context. `coreSeconds` and `otherData` are as in Engine::select().
    ArrayCall(const String& device, const std::vector<_InputArray>& inputs, const std::vector<_OutputArray>& outputs,
              double coreSeconds, const std::vector<Image>& otherData = {});

    const Engine& engine() const { return engine_; }
    /// The values, continuous. Bind all inputs before any output.
    Buffer input(InputArray array) const;
    /// An empty buffer for noArray().
    Buffer output(OutputArray array, const std::vector<int>& sizes, int type);
    Image outputImage(OutputArray array, const Geometry& geometry, PixelType type, int channels);
    void finish() const;

private:
    /// Empty if a kernel cannot take the array as it is.
    Buffer direct(InputArray array) const;
    Buffer allocate(const std::vector<int>& sizes, int type) const;
    bool overlapsInput(const Buffer& buffer) const;

    Engine engine_;
    std::vector<Buffer> inputs_;
    std::vector<std::pair<Buffer, _OutputArray>> pending_;
};

} // namespace cv::oclreg::detail
