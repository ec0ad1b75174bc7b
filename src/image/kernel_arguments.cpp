// Images and geometries as arguments of a Kernel.
#include "context/kernel_state.hpp"
#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg {
namespace {

detail::Number elementOf(PixelType type) {
    if (type == PixelType::UInt32 || type == PixelType::UInt64 || type == PixelType::Int64)
        return {type == PixelType::Int64 ? 'i' : 'u', sizeOf(type), 1};
    return detail::numberOfDepth(storageDepth(type));
}

/// Returns whether the kernel declares any of the geometry's arguments.
bool setGeometry(Kernel& kernel, const Kernel::Impl& state, const String& prefix, const Geometry& grid) {
    bool any = false;
    const auto offer = [&](const char* suffix, const auto& exact, const auto& single) {
        const std::optional<size_t> index = state.find(prefix + suffix);
        // A scalar with such a name is the user's own.
        if (!index || state.arguments[*index].number.count == 1)
            return;
        any = true;
        if (state.arguments[*index].number.bytes == sizeof(double))
            kernel.set(prefix + suffix, exact);
        else
            kernel.set(prefix + suffix, single);
    };
    const Vec4i size(grid.size[0], grid.size[1], grid.size[2], 1);
    const Vec4d spacing(grid.spacing[0], grid.spacing[1], grid.spacing[2], 1);
    offer("_size", size, size);
    offer("_spacing", spacing, Vec4f(spacing));
    offer("_to_world", grid.indexToWorld(), Matx44f(grid.indexToWorld()));
    offer("_to_index", grid.worldToIndex(), Matx44f(grid.worldToIndex()));
    return any;
}

} // namespace

Kernel& Kernel::set(const String& argument, const Image& value, Texels texels) {
    const size_t index = impl_->beginArray(argument, elementOf(value.pixelType()), texels, "an image");
    impl_->bindArray(index, value.umat(context()));
    impl_->arguments[index].fetch = [value, where = context()](bool written) {
        return value.umat(where, written ? Access::ReadWrite : Access::Read);
    };
    setGeometry(*this, *impl_, argument, value.geometry());
    return *this;
}

Kernel& Kernel::set(const String& prefix, const Geometry& value) {
    value.validate();
    if (!setGeometry(*this, *impl_, prefix, value))
        CV_Error_(Error::StsBadArg, ("kernel '%s' takes no geometry '%s': it has no such argument that ends in _size, "
                                     "_spacing, _to_world or _to_index",
                                     impl_->kernel.name().c_str(), prefix.c_str()));
    return *this;
}

} // namespace cv::oclreg
