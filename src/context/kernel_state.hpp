// The state of the public Kernel. The image layer extends it to images and geometries.
#pragma once

#include "context/bound_kernel.hpp"
#include "context/signature.hpp"
#include "context/texture.hpp"

#include <functional>
#include <optional>

namespace cv::oclreg {

struct Kernel::Impl {
    /// Gives an array's matrix at each run, and is told whether the kernel may write to it.
    using Fetch = std::function<UMat(bool written)>;

    struct Argument : detail::Parameter {
        explicit Argument(const detail::Parameter& declared) : Parameter(declared) {}

        bool isSetByName = false; ///< If so, it is no longer filled in as a companion.
        Fetch fetch;
        UMat texturePixels;
        Number element; ///< One channel of the array.
        Texels texels = Texels::Exact;
        std::optional<detail::Texture> texture;
        detail::Handle<cl_sampler> sampler;
    };

    Impl(const detail::ExecutionContext& context, const String& source, const String& name, const String& options);

    std::optional<size_t> find(const String& name) const;
    /// Throws if there is no such argument, or it is of none of these kinds. `given` says what was offered.
    size_t require(const String& name, std::initializer_list<detail::Parameter::Kind> kinds, const char* given) const;
    [[noreturn]] void refuse(size_t index, const std::string& reason) const;

    /// Finds a pointer or an image argument, and readies it for a new array whose channels are of the type `element`.
    size_t beginArray(const String& name, const Number& element, Texels texels, const char* given);
    /// Checks the array's matrix against the argument, and passes it with its companions.
    void bindArray(size_t index, const UMat& array);

    detail::BoundKernel kernel;
    std::vector<Argument> arguments;
    std::array<size_t, 3> groupSize{};
    ocl::Queue timingQueue; ///< Empty unless launches are timed.

private:
    size_t checkPointee(size_t index, const UMat& array) const;
    void setCompanions(size_t index, const UMat& array, size_t unit);
};

} // namespace cv::oclreg
