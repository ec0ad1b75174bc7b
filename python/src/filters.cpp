#include "calls.hpp"
#include "module.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {
enum class Axis { X, Y, Z };
} // namespace
} // namespace cv::oclreg::python

OCLREG_CHOICES(cv::oclreg::python::Axis, "x", "y", "z");

namespace cv::oclreg::python {
namespace {

Image castOf(const ImageLike& image, const DTypeLike& dtype, const Device& device) {
    const Image src = asImage(image);
    const PixelType type = asPixelType(dtype);
    return onDevice(device, [&](const String& name) { return cast(src, type, name); });
}

Image shrinkOf(const ImageLike& image, const Integers& factors, const Device& device) {
    const Image src = asImage(image);
    const Vec3i counts = asCounts(factors, src.geometry().dims, "factors");
    return onDevice(device, [&](const String& name) { return shrink(src, counts, name); });
}

Image gaussianOf(const ImageLike& image, const Numbers& sigma, const Device& device) {
    const Image src = asImage(image);
    const Vec3d widths = asVector(sigma, src.geometry().dims, 0, "sigma");
    return onDevice(device, [&](const String& name) { return gaussian(src, widths, name); });
}

Image gaussianAlongOf(const ImageLike& image, Axis axis, double sigma, int order, bool normalize,
                      const Device& device) {
    const Image src = asImage(image);
    return onDevice(device, [&](const String& name) {
        return gaussianAlong(src, static_cast<int>(axis), sigma, {order, normalize, name});
    });
}

Image prefilterOf(const ImageLike& image, int order, const Device& device) {
    const Image src = asImage(image);
    return onDevice(device, [&](const String& name) { return bsplinePrefilter(src, order, name); });
}

std::vector<Image> pyramidOf(const ImageLike& image, int levels, const std::vector<Integers>& factors,
                             const std::vector<Numbers>& sigmas, bool useShrink, const Device& device) {
    const Image src = asImage(image);
    PyramidOptions options;
    options.levels = levels;
    options.useShrink = useShrink;
    for (const nb::handle level : factors)
        options.factors.push_back(asCounts(level, src.geometry().dims, "a level's factors"));
    for (const nb::handle level : sigmas)
        options.sigmas.push_back(asVector(level, src.geometry().dims, 0, "a level's sigma"));
    return onDevice(device, [&](const String& name) {
        options.device = name;
        return pyramid(src, options);
    });
}

} // namespace

void bindFilters(nb::module_& module) {
    module.def("cast", castOf, "image"_a, "dtype"_a, nb::kw_only(), deviceArgument(),
               "Converts the pixel type. Integers round, ties to even, and saturate; NaN gives 0.");
    module.def("shrink", shrinkOf, "image"_a, "factors"_a, nb::kw_only(), deviceArgument(),
               "Keeps one voxel in so many along x, y and z, with no smoothing. The grid keeps its centre.");
    module.def("gaussian", gaussianOf, "image"_a, "sigma"_a, nb::kw_only(), deviceArgument(),
               "Smooths into float32. `sigma` is in millimetres along x, y and z; the time does not depend on it.");
    module.def("gaussian_along", gaussianAlongOf, "image"_a, "axis"_a, "sigma"_a, nb::kw_only(), "order"_a = 0,
               "normalize"_a = false, deviceArgument(),
               "gaussian() along one axis, or its derivative of `order` 1 or 2, per voxel.\n\n"
               "`normalize` multiplies by sigma to the power of `order`.");
    module.def("bspline_prefilter", prefilterOf, "image"_a, "order"_a = 3, nb::kw_only(), deviceArgument(),
               "The float32 coefficients of the B-spline of `order` 0 to 5 that passes through the voxel values.");
    module.def("pyramid", pyramidOf, "image"_a, "levels"_a = 3, nb::kw_only(), "factors"_a = nb::tuple(),
               "sigmas"_a = nb::tuple(), "shrink"_a = false, deviceArgument(),
               "A Gaussian pyramid in float32, coarsest level first.\n\n"
               "`factors` and `sigmas` set out the levels in place of `levels`. `shrink` picks voxels, and does\n"
               "not interpolate.");
}

} // namespace cv::oclreg::python
