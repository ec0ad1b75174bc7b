// The module's functions as process objects.
#include "opencv2/oclreg/process_objects.hpp"

namespace cv::oclreg {
namespace {

template <class Options>
Options onDevice(Options options, const String& device) {
    options.device = device;
    return options;
}

std::vector<String> levelNames(const PyramidOptions& options) {
    constexpr int mostLevels = 31;
    size_t count = std::max(options.factors.size(), options.sigmas.size());
    if (count == 0)
        count = std::clamp(options.levels, 1, mostLevels);
    std::vector<String> names;
    for (size_t level = 0; level < count; ++level)
        names.push_back(format("level%zu", level));
    return names;
}

} // namespace

void CastFilter::execute() {
    setOutput(cast(inputImage(), settings(), device()));
}

void ShrinkFilter::execute() {
    setOutput(shrink(inputImage(), settings(), device()));
}

void GaussianFilter::execute() {
    setOutput(gaussian(inputImage(), settings(), device()));
}

void GaussianAlongFilter::execute() {
    setOutput(gaussianAlong(inputImage(), settings().axis, settings().sigma, onDevice(settings().options, device())));
}

void BSplinePrefilter::execute() {
    setOutput(bsplinePrefilter(inputImage(), settings(), device()));
}

PyramidFilter::PyramidFilter(const PyramidOptions& options)
    : WithSettings("PyramidFilter", options, {"image"}, levelNames(options)) {}

void PyramidFilter::execute() {
    const std::vector<Image> levels = pyramid(inputImage(), onDevice(settings(), device()));
    const std::vector<String> names = levelNames(settings());
    for (size_t level = 0; level < levels.size(); ++level)
        setOutput(levels[level], names.at(level));
}

void Resampler::execute() {
    setOutput(resample(inputImage(), hasInput("transform") ? inputTransform("transform") : Transform(),
                       inputImage(hasInput("reference") ? "reference" : "image").geometry(),
                       onDevice(settings(), device())));
}

void Registration::execute() {
    RegistrationOptions options = onDevice(settings(), device());
    if (hasInput("fixed_mask"))
        options.fixedMask = inputImage("fixed_mask");
    if (hasInput("moving_mask"))
        options.movingMask = inputImage("moving_mask");
    if (hasInput("initial"))
        options.initial = inputTransform("initial");
    result_ = registerImages(inputImage("fixed"), inputImage("moving"), options);
    setOutput(result_.transform);
}

} // namespace cv::oclreg
