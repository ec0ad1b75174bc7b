#include "calls.hpp"
#include "module.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {
/// OpenCV's border modes, counted from BORDER_CUTOFF.
enum class Border { Cutoff, Constant, Replicate, Reflect, Wrap, Mirror };
static_assert(static_cast<int>(Border::Mirror) + BORDER_CUTOFF == BORDER_REFLECT_101);
} // namespace
} // namespace cv::oclreg::python

OCLREG_CHOICES(cv::oclreg::python::Border, "cutoff", "constant", "replicate", "reflect", "wrap", "mirror");

namespace cv::oclreg::python {
namespace {

Image resampleOf(const ImageLike& image, const std::optional<Transform>& transform, const std::optional<GridLike>& grid,
                 Interpolation interpolation, int order, Border border, double outside,
                 const std::optional<DTypeLike>& dtype, std::optional<size_t> memory, const Device& device) {
    const Image src = asImage(image);
    const Geometry target = grid ? asGeometry(*grid) : src.geometry();
    ResampleOptions options;
    options.interpolation = interpolation;
    options.splineOrder = order;
    options.border = static_cast<int>(border) + BORDER_CUTOFF;
    options.outsideValue = outside;
    options.memoryBudget = memory.value_or(0);
    if (dtype)
        options.pixelType = asPixelType(*dtype);
    return onDevice(device, [&](const String& name) {
        options.device = name;
        return resample(src, transform.value_or(Transform()), target, options);
    });
}

} // namespace

void bindResampling(nb::module_& module) {
    module.def("resample", resampleOf, "image"_a, "transform"_a = nb::none(), "grid"_a = nb::none(), nb::kw_only(),
               "interpolation"_a = "linear", "order"_a = 3, "border"_a = "cutoff", "outside"_a = 0.0,
               "dtype"_a = nb::none(), "memory"_a = nb::none(), deviceArgument(),
               "result(x) = image(transform(x)) at the voxels of `grid`, by default the image's own.\n\n"
               "`order` is that of `bspline` interpolation. `outside` is the value beyond a `cutoff` or `constant`\n"
               "border. A job of more than `memory` bytes, by default what is free on the device, runs in tiles.");
}

} // namespace cv::oclreg::python
