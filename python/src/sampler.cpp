#include "calls.hpp"
#include "module.hpp"
#include "values.hpp"

OCLREG_CHOICES(cv::oclreg::SamplerInterpolation, "nearest", "linear", "cubic");
OCLREG_CHOICES(cv::oclreg::SamplerBorder, "zero", "edge", "mirror");

namespace cv::oclreg::python {
namespace {

Mat asTensor(nb::handle values, const char* what) {
    const Pixels pixels(converter("tensor")(values));
    // Matrices with fewer axes would be read in another of the sampler's layouts.
    if (pixels.shape.size() < 3 || pixels.shape.size() > 5)
        refuse(format("%s needs 3 to 5 axes, of which the first is the batch, but has %zu", what, pixels.shape.size()));
    return pixels.matrix(pixels.shape, 1);
}

Array arrayOfTensor(const Mat& tensor) {
    return arrayOver(tensor, {tensor.size.p, tensor.size.p + tensor.dims}, PixelType::Float32);
}

Array sampleOf(const ArrayLike& images, const ArrayLike& points, SamplerInterpolation interpolation,
               SamplerBorder border, bool normalized, bool alignCorners, const Device& device) {
    const Mat source = asTensor(images, "images"), places = asTensor(points, "points");
    Mat result;
    onDevice(device, [&](const String& name) {
        sample(source, places, result, {normalized, alignCorners, border, interpolation, name});
    });
    return arrayOfTensor(result);
}

std::tuple<std::optional<Array>, std::optional<Array>> gradientsOf(const ArrayLike& images, const ArrayLike& points,
                                                                   const ArrayLike& gradient, bool byImages,
                                                                   bool byPoints, SamplerInterpolation interpolation,
                                                                   SamplerBorder border, bool normalized,
                                                                   bool alignCorners, const Device& device) {
    const Mat source = asTensor(images, "images"), places = asTensor(points, "points");
    const Mat pull = asTensor(gradient, "gradient");
    Mat imageGradient, pointGradient;
    onDevice(device, [&](const String& name) {
        sampleGradients(source, places, pull, byImages ? _OutputArray(imageGradient) : _OutputArray(),
                        byPoints ? _OutputArray(pointGradient) : _OutputArray(),
                        {normalized, alignCorners, border, interpolation, name});
    });
    const auto ifWanted = [](const Mat& m) { return m.empty() ? std::nullopt : std::optional(arrayOfTensor(m)); };
    return {ifWanted(imageGradient), ifWanted(pointGradient)};
}

} // namespace

void bindSampler(nb::module_& module) {
    const auto define = [&](const char* name, auto function, const char* help, const auto&... leading) {
        module.def(name, function, "images"_a, "points"_a, leading..., "interpolation"_a = "linear",
                   "border"_a = "zero", "normalized"_a = false, "align_corners"_a = false, deviceArgument(), help);
    };
    define("sample", sampleOf,
           "Interpolates images, N x C x [D x] H x W, at points, N x P x (2 or 3), into float32, N x C x P.\n\n"
           "P stands for one to three axes. Coordinates are indices x, y[, z], or if `normalized` run from -1 to 1\n"
           "between the corners, as in PyTorch's grid_sample.",
           nb::kw_only());
    define("sample_gradients", gradientsOf,
           "The gradients of a loss by the images and by the points, from its `gradient` by the result of sample().\n\n"
           "One that is not asked for is None.",
           "gradient"_a, nb::kw_only(), "by_images"_a = true, "by_points"_a = true);
}

} // namespace cv::oclreg::python
