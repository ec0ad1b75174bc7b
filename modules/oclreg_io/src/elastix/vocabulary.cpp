#include "vocabulary.hpp"

#include "../file/text.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <sstream>
#include <utility>

namespace cv::oclreg::detail {

namespace {

Words listOf(const char* text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

/// Switches that must be off.
const char* const missingSwitches =
    "UseCyclicTransform UseJacobianPreconditioning FiniteDifferenceDerivative "
    "ScaleGradientWithRespectToMovingImageOrientation UseConstantStep WriteITKCompositeTransform";
const char* const missingKeys =
    "ITKTransformParameters ITKTransformFixedParameters ITKTransformOutputFileNameExtension";

/// Keys that are read, and those that at most tune elastix's speed, memory or printing.
const char* const ordinaryKeys = R"(
    Registration Transform Metric Optimizer ImageSampler Interpolator FixedImagePyramid MovingImagePyramid Resampler
    ResampleInterpolator FixedImageDimension MovingImageDimension FixedInternalImagePixelType
    MovingInternalImagePixelType UseDirectionCosines HowToCombineTransforms NumberOfResolutions RandomSeed
    WriteResultImage ResultImageFormat ResultImagePixelType CompressResultImage DefaultPixelValue
    FinalBSplineInterpolationOrder WriteFinalTransformParameters WriteIterationInfo OutputTransformParameterFileFormat
    WriteResultImageAfterEachResolution WriteResultImageAfterEachIteration WriteTransformParametersEachResolution
    WriteTransformParametersEachIteration WritePyramidImagesAfterEachResolution ImagePyramidSchedule
    FixedImagePyramidSchedule MovingImagePyramidSchedule Schedule ImagePyramidRescaleSchedule
    FixedImagePyramidRescaleSchedule MovingImagePyramidRescaleSchedule ImagePyramidSmoothingSchedule
    FixedImagePyramidSmoothingSchedule MovingImagePyramidSmoothingSchedule ImagePyramidUseShrinkImageFilter ErodeMask
    ErodeFixedMask ErodeMovingMask NumberOfSpatialSamples NewSamplesEveryIteration SampleGridSpacing
    UseRandomSampleRegion SampleRegionSize BSplineInterpolationOrder FixedImageBSplineInterpolationOrder
    CheckNumberOfSamples RequiredRatioOfValidSamples MovingImageDerivativeScales Weight RelativeWeight Use
    UseRelativeWeights NumberOfHistogramBins NumberOfFixedHistogramBins NumberOfMovingHistogramBins
    FixedKernelBSplineOrder MovingKernelBSplineOrder FixedLimitRangeRatio MovingLimitRangeRatio SubtractMean
    UseNormalization AutomaticTransformInitialization AutomaticTransformInitializationMethod AutomaticScalesEstimation
    Scales CenterOfRotation CenterOfRotationPoint ComputeZYX FinalGridSpacingInPhysicalUnits FinalGridSpacingInVoxels
    GridSpacingSchedule BSplineTransformSplineOrder PassiveEdgeWidth MaximumNumberOfIterations
    MaximumNumberOfSamplingAttempts AutomaticParameterEstimation ASGDParameterEstimationMethod SP_a SP_A SP_alpha
    UseAdaptiveStepSizes SigmoidInitialTime SigmoidMax SigmoidMin SigmoidScale SigmoidScaleFactor MaximumStepLength
    MaximumStepLengthRatio MinimumStepLength MinimumGradientMagnitude RelaxationFactor NumberOfGradientMeasurements
    NumberOfJacobianMeasurements NumberOfSamplesForExactGradient NoiseCompensation StepLength LBFGSUpdateAccuracy
    GradientMagnitudeTolerance MaximumNumberOfLineSearchIterations ConjugateGradientType NumberOfParameters
    TransformParameters InitialTransformParametersFileName InitialTransformParameterFileName
    UseBinaryFormatForTransformationParameters Size Index Spacing Origin Direction GridSize GridIndex GridSpacing
    GridOrigin GridDirection DeformationFieldFileName DeformationFieldInterpolationOrder SplineKernelType
    SplineRelaxationFactor SplinePoissonRatio FixedImageLandmarks TransformFileName ShowExactMetricValue
    ExactMetricSampleGridSpacing UseFastAndLowMemoryVersion UseExplicitPDFDerivatives UseMultiThreadingForMetrics
    UseMultiThreadingForSamplers ComputePyramidImagesPerResolution MaxBandCovSize NumberOfBandStructureSamples
    DefaultOutputPrecision PrintErrorMessages ShowProgressPercentage TPSMatrixInversionMethod UseCUDA OpenCLDeviceType
    OpenCLDeviceID OpenCLResamplerUseOpenCL OpenCLFixedGenericImagePyramidUseOpenCL
    OpenCLMovingGenericImagePyramidUseOpenCL LineSearchValueTolerance LineSearchGradientTolerance
    StopIfWolfeNotSatisfied ValueTolerance GenerateLineSearchIterations ExactMetricEveryXIterations
    MaximumDisplacementEstimationMethod CenterOfGravityUsesLowerThreshold LowerThresholdForCenterGravity
    NumberOfSamplesForCenteredTransformInitialization ReleaseMemoryBeforeResampling)";

bool isAmong(const Words& words, const std::string& word) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// `Metric1NumberOfHistogramBins` and `ErodeFixedMask0` without the component's label or the number.
std::string unlabelled(const std::string& key) {
    const char* const digits = "0123456789";
    const size_t start = std::min(key.find_first_of(digits), key.size()), end = key.find_first_not_of(digits, start);
    if (end == std::string::npos)
        return key.rfind("Erode", 0) == 0 ? key.substr(0, start) : key;
    static const Words labels = listOf("Registration Transform Metric Optimizer ImageSampler Interpolator "
                                       "FixedImagePyramid MovingImagePyramid Resampler ResampleInterpolator");
    return isAmong(labels, key.substr(0, start)) ? key.substr(end) : key;
}

/// Levenshtein's, whatever the letter case.
size_t editDistance(const std::string& first, const std::string& second) {
    const std::string a = lowerCase(first), b = lowerCase(second);
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k < row.size(); ++k)
            diagonal =
                std::exchange(row[k], std::min({row[k] + 1, row[k - 1] + 1, diagonal + (letter == b[k - 1] ? 0 : 1)}));
    }
    return row.back();
}

std::string nearestKey(const Words& known, const std::string& key) {
    constexpr size_t longestCompared = 80;
    // A key that begins a known one is most likely that one, cut short.
    const auto distance = [&](const std::string& other) {
        return other.rfind(key, 0) == 0 ? 1 : editDistance(key.substr(0, longestCompared), other);
    };
    return *std::min_element(known.begin(), known.end(),
                             [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

} // namespace

std::string knownSpelling(const std::string& key) {
    static const Words known = listOf((std::string(ordinaryKeys) + " " + missingSwitches).c_str());
    const auto spelt = [](const std::string& word) {
        std::string found;
        for (const std::string& each : known)
            // SP_a and SP_A differ only in their last letter.
            if (each.size() == word.size() && lowerCase(each) == lowerCase(word) &&
                (found.empty() || each.back() == word.back()))
                found = each;
        return found;
    };
    const size_t start = key.find_first_of("0123456789"), end = key.find_first_not_of("0123456789", start);
    if (end == std::string::npos)
        return spelt(key);
    const std::string label = spelt(key.substr(0, start)), rest = spelt(key.substr(end));
    return label.empty() || rest.empty() ? "" : label + key.substr(start, end - start) + rest;
}

void refuseMissingFeatures(const ParameterFile& file) {
    static const Words switches = listOf(missingSwitches), keys = listOf(missingKeys);
    for (const auto& [key, values] : file.entries())
        if (isAmong(keys, unlabelled(key)) || (isAmong(switches, unlabelled(key)) && isAmong(values, "true")))
            fail(key + " is not supported");
}

int statedDimension(const ParameterFile& file) {
    const int dims = file.get("FixedImageDimension", file.get("MovingImageDimension", 0));
    if (dims != 0 && dims != 2 && dims != 3)
        fail(format("FixedImageDimension %d is not supported. There are: 2, 3", dims));
    if (file.get("MovingImageDimension", dims) != dims)
        fail("a MovingImageDimension that differs from FixedImageDimension is not supported");
    return dims;
}

void checkDimension(const ParameterFile& file, const std::string& key, const Image& image) {
    if (image.frames() > 1)
        fail("an image with more than three dimensions, or with frames, is not supported");
    if (const int dims = image.geometry().dims; file.get(key, dims) != dims)
        fail(format("%s is %d, but the image is %dD", key.c_str(), file.get(key, dims), dims));
}

void warnOfKeys(const ParameterFile& file, ElastixLog& log) {
    static const Words known = listOf(ordinaryKeys), switches = listOf(missingSwitches);
    for (const auto& entry : file.entries())
        if (const std::string plain = unlabelled(entry.first); !isAmong(known, plain) && !isAmong(switches, plain))
            log.warn(file.path() + ": the key " + excerpt(entry.first) +
                     " is unknown, and has no effect. The nearest is " + nearestKey(known, plain));
}

} // namespace cv::oclreg::detail
