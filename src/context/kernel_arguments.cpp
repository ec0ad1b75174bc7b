// Checks what is given to a Kernel against what it declares.
#include "context/kernel_state.hpp"
#include "context/ownership.hpp"

#include <algorithm>
#include <cstring>

namespace cv::oclreg {

using namespace detail;
using Kind = Parameter::Kind;

namespace {

// Positions in companionSuffixes.
constexpr size_t firstStep = 1;
constexpr size_t firstSize = 4;
constexpr int describedAxes = 4;

/// OpenCL pads a vector of three to four.
size_t sizeOfNumber(const Number& number) {
    return number.bytes * (number.count == 3 ? 4 : number.count);
}

/// Whether signed and unsigned integers of this width read the same from `values`, which are little-endian.
bool signsAreClear(const void* values, const Number& type) {
    for (int i = 1; i <= type.count; ++i)
        if (static_cast<const schar*>(values)[i * type.bytes - 1] < 0)
            return false;
    return true;
}

} // namespace

Kernel::Impl::Impl(const ExecutionContext& context, const String& source, const String& name, const String& options)
    : kernel(context, {name.c_str(), source.c_str(), options + " -cl-kernel-arg-info", false}, name.c_str()) {
    arguments.reserve(kernel.signature().size());
    for (const Parameter& parameter : kernel.signature())
        arguments.emplace_back(parameter);
    OCLREG_CALL(clGetKernelWorkGroupInfo, kernel.handle(), deviceOf(context), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                sizeof(groupSize), groupSize.data(), nullptr);
}

std::optional<size_t> Kernel::Impl::find(const String& name) const {
    for (size_t index = 0; index < arguments.size(); ++index)
        if (arguments[index].name == name)
            return index;
    return std::nullopt;
}

size_t Kernel::Impl::require(const String& name, std::initializer_list<Kind> kinds, const char* given) const {
    const std::optional<size_t> index = find(name);
    if (!index) {
        std::string names;
        for (const Argument& argument : arguments)
            names += (names.empty() ? "" : ", ") + argument.name;
        CV_Error(Error::StsBadArg, "kernel '" + kernel.name() + "' has no argument '" + name + "'; it has: " + names);
    }
    if (std::find(kinds.begin(), kinds.end(), arguments[*index].kind) == kinds.end())
        refuse(*index, std::string("was given ") + given);
    return *index;
}

void Kernel::Impl::refuse(size_t index, const std::string& reason) const {
    CV_Error(Error::StsBadArg,
             kernel.describeArgument(index) + " is " + arguments[index].declaration + ", but " + reason);
}

/// Returns the bytes that the pointer advances by, or 0 if its type is a typedef or a struct.
size_t Kernel::Impl::checkPointee(size_t index, const UMat& array) const {
    const Argument& argument = arguments[index];
    const Number& declared = argument.number;
    // OpenCV's own kernels take any type as uchar*, with a step in bytes.
    const bool isBytes = declared.kind == 'u' && sizeOfNumber(declared) == 1 && argument.companions[firstStep];
    if (isBytes || argument.declaration.find(" void*") != std::string::npos)
        return 1;
    if (!declared.kind)
        return 0;

    const Number& given = argument.element;
    // OpenCV 4 has no uint32 and no 64-bit integers, so CV_32S and CV_32SC2 stand in for them.
    const bool standsIn = given.kind == 'i' && given.bytes == 4 && isInteger(declared) &&
                          (declared.bytes == 4 || (declared.bytes == 8 && array.channels() == 2));
    if (!standsIn && (declared.kind != given.kind || declared.bytes != given.bytes))
        refuse(index, "was given " + typeToString(array.type()) + " data, which is " + nameOfNumber(given));
    const size_t unit = sizeOfNumber(declared);
    if (declared.count > 1 &&
        (array.channels() > 1 ? array.elemSize() != unit : array.size[array.dims - 1] * array.elemSize() % unit != 0))
        refuse(index,
               format("its elements of %zu bytes do not fit this %s matrix", unit, typeToString(array.type()).c_str()));
    return unit;
}

void Kernel::Impl::setCompanions(size_t index, const UMat& array, size_t unit) {
    const Argument& argument = arguments[index];
    const bool isPointer = argument.kind == Kind::Buffer;
    std::array<size_t, companionCount> values{array.offset};
    std::array<bool, companionCount> needed{isPointer && array.offset != 0};
    size_t denseStep = array.elemSize();
    for (int axis = 0; axis < std::max(array.dims, describedAxes); ++axis) {
        const bool exists = axis < array.dims;
        const size_t size = exists ? array.size[array.dims - 1 - axis] : 1;
        const size_t step = exists ? array.step.p[array.dims - 1 - axis] : denseStep;
        // Without its step, a kernel takes an axis to follow densely on the one inside it.
        const bool hasGaps = isPointer && size > 1 && step != denseStep;
        if (axis >= describedAxes && hasGaps)
            refuse(index, "was given a view with gaps beyond its fourth axis; clone it");
        if (axis < describedAxes)
            values[firstSize + axis] = size;
        if (axis > 0 && axis < describedAxes) {
            values[firstStep + axis - 1] = step;
            needed[firstStep + axis - 1] = hasGaps;
        }
        const bool isPassed = axis > 0 && axis < describedAxes && argument.companions[firstStep + axis - 1];
        denseStep = (isPassed || size > 1 ? step : denseStep) * size;
    }

    for (size_t i = 0; i < companionCount; ++i) {
        const std::optional<size_t> companion = argument.companions[i];
        if (!companion || arguments[*companion].isSetByName) {
            if (needed[i])
                refuse(index, "was given a view that needs the argument 'long " + argument.name + companionSuffixes[i] +
                                  "'; declare it and leave it unset, or clone the view");
            continue;
        }
        if (i < firstSize && (unit == 0 || values[i] % unit != 0))
            refuse(index, "'" + arguments[*companion].name + "' cannot be counted in its elements");
        const cl_ulong value = i < firstSize ? values[i] / unit : values[i];
        const Number& type = arguments[*companion].number;
        if (type.bytes < sizeof(value) && value >> (8 * type.bytes - (type.kind == 'i' ? 1 : 0)) != 0)
            refuse(*companion, "has to hold " + std::to_string(value) + "; declare it as long");
        kernel.setValue(*companion, &value, type.bytes);
    }
}

void Kernel::Impl::bindArray(size_t index, const UMat& array) {
    Argument& argument = arguments[index];
    kernel.unset(index); // A refused array must not leave the last one in place with some of the new companions.
    if (array.empty())
        refuse(index, "was given an empty array");
    if (contextOf(array.u) != contextOf(kernel.context()))
        requireContext(array.u, contextOf(kernel.context()), kernel.describeArgument(index));

    if (argument.kind == Kind::Texture) {
        setCompanions(index, array, array.elemSize1());
        if (!argument.texture)
            argument.texture.emplace(kernel.context(), array, argument.textureDims, argument.texels,
                                     kernel.describeArgument(index));
        argument.texturePixels = array;
        void* image = argument.texture->handle();
        kernel.setValue(index, &image, sizeof(image));
        return;
    }
    if (argument.isConstant && array.u->size > kernel.context().getDevice().maxConstantBufferSize())
        refuse(index, format("was given a buffer of %zu bytes, and this device's constant memory holds %zu",
                             array.u->size, kernel.context().getDevice().maxConstantBufferSize()));
    setCompanions(index, array, checkPointee(index, array));
    kernel.setBuffer(index, array, argument.isWritten);
}

size_t Kernel::Impl::beginArray(const String& name, const Number& element, Texels texels, const char* given) {
    const size_t index = require(name, {Kind::Buffer, Kind::Texture}, given);
    Argument& argument = arguments[index];
    argument.fetch = nullptr;
    argument.texture.reset();
    argument.element = element;
    argument.texels = texels;
    return index;
}

Kernel& Kernel::set(const String& argument, const UMat& value, Texels texels) {
    impl_->bindArray(impl_->beginArray(argument, numberOfDepth(value.depth()), texels, "a UMat"), value);
    return *this;
}

Kernel& Kernel::set(const String& argument, const Sampler& value) {
    const size_t index = impl_->require(argument, {Kind::Sampler}, "a sampler");
    Handle<cl_sampler> sampler = createSampler(context(), value, impl_->kernel.describeArgument(index));
    void* handle = sampler.get();
    impl_->kernel.setValue(index, &handle, sizeof(handle));
    impl_->arguments[index].sampler = std::move(sampler);
    return *this;
}

Kernel& Kernel::set(const String& argument, const LocalMemory& value) {
    const size_t index = impl_->require(argument, {Kind::Local}, "local memory");
    const size_t limit = context().getDevice().localMemSize();
    if (value.bytes == 0 || value.bytes > limit)
        impl_->refuse(index, format("was given %zu bytes, and this device allows 1 to %zu", value.bytes, limit));
    impl_->kernel.setValue(index, nullptr, value.bytes);
    return *this;
}

Number Kernel::typeOf(const String& argument) const {
    const std::optional<size_t> index = impl_->find(argument);
    return index && impl_->arguments[*index].kind == Kind::Value ? impl_->arguments[*index].number : Number();
}

bool Kernel::writesTo(const String& argument) const {
    return impl_->arguments[impl_->require(argument, {Kind::Buffer, Kind::Texture}, "an array")].isWritten;
}

Kernel& Kernel::setNumbers(const String& argument, const void* values, const Number& type) {
    const size_t index = impl_->require(argument, {Kind::Value}, "a number");
    const Number& declared = impl_->arguments[index].number;
    const bool sameKind =
        declared.kind == type.kind || (isInteger(declared) && isInteger(type) && signsAreClear(values, type));
    std::array<cl_ulong, 16> padded{};
    if (sizeOfNumber(type) > sizeof(padded) ||
        (declared.kind && !(sameKind && declared.bytes == type.bytes && declared.count == type.count)))
        impl_->refuse(index, "was given " + nameOfNumber(type));
    std::memcpy(padded.data(), values, type.bytes * type.count);
    return setBytes(argument, padded.data(), sizeOfNumber(type));
}

Kernel& Kernel::setBytes(const String& argument, const void* value, size_t bytes) {
    const size_t index = impl_->require(argument, {Kind::Value}, "a value");
    impl_->kernel.setValue(index, value, bytes);
    impl_->arguments[index].isSetByName = true;
    return *this;
}

} // namespace cv::oclreg
