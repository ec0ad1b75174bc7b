// What a user's kernel declares.
#pragma once

#include "context/opencl.hpp"
#include "opencv2/oclreg/kernel.hpp"

#include <array>
#include <optional>
#include <vector>

namespace cv::oclreg::detail {

using Number = Kernel::Number;

/// The type of one channel of an OpenCV depth.
Number numberOfDepth(int depth);

/// The name in OpenCL C, such as `float4`.
std::string nameOfNumber(const Number& number);

/// The names of the integers that describe an array: its offset, 3 steps and 4 sizes, innermost first.
constexpr std::array companionSuffixes = {"_offset", "_step", "_slice_step", "_frame_step",
                                          "_cols",   "_rows", "_slices",     "_frames"};
constexpr size_t companionCount = companionSuffixes.size();

inline bool isInteger(const Number& number) {
    return number.kind == 'i' || number.kind == 'u';
}

struct Parameter {
    enum class Kind { Value, Buffer, Local, Texture, Sampler };

    std::string name;
    std::string declaration; ///< Such as `global float*`, for messages.
    Kind kind = Kind::Value;
    Number number; ///< The value, or what a pointer points to. Unknown for `void`, typedefs and structs.
    int textureDims = 0;
    bool isConstant = false;                                      ///< In the `constant` address space.
    bool isWritten = false;                                       ///< Whether the kernel may write through it.
    std::array<std::optional<size_t>, companionCount> companions; ///< The indices of those that are declared.
};

/// The kernel's program must have been built with -cl-kernel-arg-info.
std::vector<Parameter> readSignature(cl_kernel kernel, size_t count);

} // namespace cv::oclreg::detail
