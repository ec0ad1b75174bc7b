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

OCLREG_HINTED_OBJECT(Reader, "collections.abc.Callable[[tuple[int, ...], tuple[int, ...]], Image]");

/// Defines a function with the arguments `Leading` and then the resampler's options. `prepare(leading...)` returns
/// the work that takes these options, without the GIL.
template <class... Leading, class Prepare, class... Names>
void defineResampling(nb::module_& module, const char* name, Prepare prepare, const char* help, const Names&... names) {
    const auto call = [prepare](const Leading&... leading, Interpolation interpolation, int order, Border border,
                                double outside, const std::optional<DTypeLike>& dtype, std::optional<size_t> memory,
                                const Device& device) {
        const auto work = prepare(leading...);
        ResampleOptions options;
        options.interpolation = interpolation;
        options.splineOrder = order;
        options.border = static_cast<int>(border) + BORDER_CUTOFF;
        options.outsideValue = outside;
        options.memoryBudget = memory.value_or(0);
        if (dtype)
            options.pixelType = asPixelType(*dtype);
        return onDevice(device, [&](const String& deviceName) {
            options.device = deviceName;
            return work(options);
        });
    };
    module.def(name, call, names..., nb::kw_only(), "interpolation"_a = "linear", "order"_a = 3, "border"_a = "cutoff",
               "outside"_a = 0.0, "dtype"_a = nb::none(), "memory"_a = nb::none(), deviceArgument(), help);
}

auto prepareWhole(const ImageLike& image, const std::optional<Transform>& transform,
                  const std::optional<GridLike>& grid) {
    const Image src = asImage(image);
    return [src, &transform, target = grid ? asGeometry(*grid) : src.geometry()](const ResampleOptions& options) {
        return resample(src, transform.value_or(Transform()), target, options);
    };
}

auto prepareBox(const Image& outline, const Reader& read, const Transform& transform, const Geometry& grid,
                const Integers& first, const Integers& size) {
    const Box wanted{asVector(first, grid.dims, 0, "first"), asCounts(size, grid.dims, "size")};
    const BoxReader reader = [&](const Box& box) {
        const nb::gil_scoped_acquire held;
        return asImage(read(tupleOf<IntTuple>(box.first, grid.dims), tupleOf<IntTuple>(box.size, grid.dims)));
    };
    return [&, wanted, reader](const ResampleOptions& options) {
        return resampleBox(outline, reader, transform, grid, wanted, options);
    };
}

} // namespace

void bindResampling(nb::module_& module) {
    defineResampling<ImageLike, std::optional<Transform>, std::optional<GridLike>>(
        module, "resample", prepareWhole,
        "result(x) = image(transform(x)) at the voxels of `grid`, by default the image's own.\n\n"
        "`order` is that of `bspline` interpolation. `outside` is the value beyond a `cutoff` or `constant`\n"
        "border. A job of more than `memory` bytes, by default what is free on the device, runs in tiles.",
        "image"_a, "transform"_a = nb::none(), "grid"_a = nb::none());
    defineResampling<Image, Reader, Transform, Geometry, Integers, Integers>(
        module, "resample_box", prepareBox,
        "One box of what resample() would give, for a source that is not in memory.\n\n"
        "`outline` is an Image.empty() like the source. `read(first, size)` is asked for only those parts of the\n"
        "source that the box needs. Indices and sizes are in the order x, y, z.",
        "outline"_a, "read"_a, "transform"_a, "grid"_a, "first"_a, "size"_a);
}

} // namespace cv::oclreg::python
