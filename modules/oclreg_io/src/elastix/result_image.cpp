#include "result_image.hpp"

#include "../file/text.hpp"
#include "opencv2/oclreg/filter.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "result_dicom.hpp"
#include "vocabulary.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

namespace {

PixelType pixelTypeNamed(const std::string& key, std::string name) {
    // Recent versions write names with a width.
    for (int type = 0; type <= static_cast<int>(PixelType::UInt64); ++type)
        if (const auto each = static_cast<PixelType>(type); each != PixelType::Float16 && name == nameOf(each))
            return each;
    std::replace(name.begin(), name.end(), '_', ' ');
    return chooseByName<PixelType>(key, name,
                                   {{"char", PixelType::Int8},
                                    {"unsigned char", PixelType::UInt8},
                                    {"short", PixelType::Int16},
                                    {"unsigned short", PixelType::UInt16},
                                    {"int", PixelType::Int32},
                                    {"unsigned int", PixelType::UInt32},
                                    {"long", PixelType::Int64},
                                    {"unsigned long", PixelType::UInt64},
                                    {"float", PixelType::Float32},
                                    {"double", PixelType::Float64}});
}

Interpolation interpolationNamed(const std::string& name) {
    return chooseByName<Interpolation>("ResampleInterpolator", name,
                                       {{"FinalBSplineInterpolator", Interpolation::BSpline},
                                        {"FinalBSplineInterpolatorFloat", Interpolation::BSpline},
                                        {"FinalLinearInterpolator", Interpolation::Linear},
                                        {"FinalNearestNeighborInterpolator", Interpolation::Nearest}});
}

bool isReal(PixelType type) {
    return type == PixelType::Float32 || type == PixelType::Float64 || type == PixelType::Float16;
}

/// Truncates float pixels. Those within `noise` times the largest of a whole number become that number.
Image truncated(const Image& image, double noise) {
    const Mat values = image.mat();
    const auto slack = static_cast<float>(std::min(noise * norm(values, NORM_INF), 0.25));
    Image result(image.geometry(), PixelType::Float32);
    const float* from = values.ptr<float>();
    std::transform(from, from + values.total(), result.mat(Access::Overwrite).ptr<float>(), [slack](float value) {
        const float nudged = value + std::copysign(slack, value);
        // From 2^23 on, floats are whole.
        return std::abs(nudged) < 0x1p23F ? static_cast<float>(static_cast<int>(nudged)) : value;
    });
    return result;
}

/// ITK's luminance, times any opacity.
Image luminanceOf(const Image& image) {
    const int channels = image.channels();
    if (channels > 4)
        fail(format("elastix takes grey or colour images, but one has %d channels", channels));
    const Mat colours = cast(image, PixelType::Float32, "cpu").mat();
    const double opaque = isReal(image.pixelType()) ? 1 : std::pow(256.0, sizeOf(image.pixelType())) - 1;
    Image grey(image.geometry(), PixelType::Float32);
    auto* to = grey.mat(Access::Overwrite).ptr<float>();
    const auto* pixel = colours.ptr<float>();
    for (size_t k = 0; k < colours.total(); ++k, pixel += channels) {
        const double value =
            channels == 2 ? pixel[0] : (2125.0 * pixel[0] + 7154.0 * pixel[1] + 721.0 * pixel[2]) / 10000;
        to[k] = static_cast<float>(channels == 3 ? value : value * pixel[channels - 1] / opaque);
    }
    return grey;
}

Image asStored(const std::string& path, const Image& image, ElastixLog& log) {
    Geometry grid = image.geometry();
    if (imageExtension(path).rfind(".gipl", 0) != 0 || grid.direction == Matx33d::eye())
        return image;
    log.warn("a GIPL file has no direction, so the result loses that of the fixed image, as in elastix");
    grid.direction = Matx33d::eye();
    return image.withGeometry(grid);
}

} // namespace

ResultRecipe::ResultRecipe(const ParameterFile& file)
    : useDirections(file.get("UseDirectionCosines", true)), compress(file.get("CompressResultImage", false)),
      interpolator(file.word("ResampleInterpolator", "FinalBSplineInterpolator")),
      extension(file.word("ResultImageFormat", "mhd")), typeName(file.word("ResultImagePixelType", "short")),
      internalTypeName(file.word("MovingInternalImagePixelType", "float")),
      order(file.get("FinalBSplineInterpolationOrder", 3)), outsideValue(file.get("DefaultPixelValue", 0.0)) {
    chooseByName<bool>("Resampler", file.word("Resampler", "DefaultResampler"),
                       {{"DefaultResampler", true}, {"OpenCLResampler", true}, {"CUDAResampler", true}});
    interpolationNamed(interpolator);
    pixelType();
    pixelTypeNamed("MovingInternalImagePixelType", internalTypeName);
    if (order < 0 || order > 5)
        fail(format("FinalBSplineInterpolationOrder is from 0 to 5, not %d", order));
    if (extension.find_first_of("/\\") != std::string::npos)
        fail("ResultImageFormat is the ending of a file's name, not a path");
}

void ResultRecipe::checkImage(const Image& image, ElastixLog& log) const {
    const std::string name = "result." + extension;
    namingFile("ResultImageFormat " + excerpt(extension), [&] {
        if (endsWith(name, ".dcm"))
            return checkDicomResult(image);
        if (const std::string objection = formatObjection(name, asStored(name, image, log)); !objection.empty())
            fail(objection);
    });
}

void ResultRecipe::stage(OutputFiles& files, const std::string& path, const Image& image, ElastixLog& log) const {
    checkImage(image, log);
    if (endsWith(path, ".dcm"))
        namingFile(path, [&] { writeDicomResult({files, path, image}); });
    else
        stageImage({files, path, asStored(path, image, log), compress});
}

PixelType ResultRecipe::pixelType() const {
    return pixelTypeNamed("ResultImagePixelType", typeName);
}

Geometry ResultRecipe::seen(Geometry grid) const {
    if (!useDirections)
        grid.direction = Matx33d::eye();
    return grid;
}

Image ResultRecipe::prepare(const Image& image) const {
    return (image.channels() == 1 ? image : luminanceOf(image)).withGeometry(seen(image.geometry()));
}

Image ResultRecipe::convert(const Image& values, const String& device) const {
    const PixelType type = pixelType();
    if (isReal(type) && isReal(pixelTypeNamed("MovingInternalImagePixelType", internalTypeName)))
        return type == values.pixelType() ? values : cast(values, type, device);
    // Interpolation in floats misses a whole number by some of their last bits, which must not cost a whole step.
    const Interpolation kind = interpolationNamed(interpolator);
    const bool exact = kind == Interpolation::Nearest || (kind == Interpolation::BSpline && order == 0);
    return cast(truncated(values, exact ? 0 : 2e-6), type, "cpu");
}

Image ResultRecipe::warp(const Image& moving, const Transform& transform, const Geometry& grid,
                         const String& device) const {
    ResampleOptions options;
    options.interpolation = interpolationNamed(interpolator);
    options.splineOrder = order;
    options.outsideValue = outsideValue;
    options.pixelType = PixelType::Float32;
    options.device = device;
    return convert(resample(moving, transform, seen(grid), options), device).withGeometry(grid);
}

void ResultRecipe::write(ParameterWriter& writer) const {
    writer.addWord("FixedInternalImagePixelType", internalTypeName);
    writer.addWord("MovingInternalImagePixelType", internalTypeName);
    writer.addFlag("UseDirectionCosines", useDirections);
    writer.addWord("ResampleInterpolator", interpolator);
    writer.addNumber("FinalBSplineInterpolationOrder", order);
    writer.addWord("Resampler", "DefaultResampler");
    writer.addNumber("DefaultPixelValue", outsideValue);
    writer.addWord("ResultImageFormat", extension);
    writer.addWord("ResultImagePixelType", typeName);
    writer.addFlag("CompressResultImage", compress);
}

} // namespace cv::oclreg::detail
