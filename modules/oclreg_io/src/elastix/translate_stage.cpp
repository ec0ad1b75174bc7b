#include "opencv2/oclreg/filter.hpp"
#include "transform_file.hpp"
#include "translation.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

namespace {

constexpr int mostLevels = 30;

CostTerm::Kind metricNamed(const std::string& name) {
    using Kind = CostTerm::Kind;
    return chooseByName<Kind>("Metric", name,
                              {{"AdvancedMattesMutualInformation", Kind::MutualInformation},
                               {"MattesMutualInformation", Kind::MutualInformation},
                               {"NormalizedMutualInformation", Kind::NormalizedMutualInformation},
                               {"AdvancedNormalizedCorrelation", Kind::Correlation},
                               {"AdvancedMeanSquares", Kind::MeanSquares},
                               {"TransformBendingEnergyPenalty", Kind::BendingEnergy},
                               {"DisplacementMagnitudePenalty", Kind::SquaredDisplacement},
                               {"CorrespondingPointsEuclideanDistanceMetric", Kind::LandmarkDistance}});
}

MotionModel modelIn(const ParameterFile& file) {
    if (file.word("Transform") == "DeformationFieldTransform")
        fail(
            "Transform \"DeformationFieldTransform\" has no parameters to optimise, in elastix either. Give it as -t0");
    return chooseByName<MotionModel>(
        "Transform", file.required("Transform"),
        {{"TranslationTransform", MotionModel::Translation},
         {"EulerTransform", file.get("ComputeZYX", false) ? MotionModel::EulerZyx : MotionModel::Euler},
         {"SimilarityTransform", MotionModel::Similarity},
         {"AffineTransform", MotionModel::Affine},
         {"BSplineTransform", MotionModel::BSpline},
         {"RecursiveBSplineTransform", MotionModel::BSpline},
         {"SplineKernelTransform", MotionModel::KernelSpline}});
}

PointSampling::Kind samplerNamed(const std::string& name) {
    using Kind = PointSampling::Kind;
    return chooseByName<Kind>("ImageSampler", name,
                              {{"RandomCoordinate", Kind::RandomPoints},
                               {"MultiInputRandomCoordinate", Kind::RandomPoints},
                               {"Random", Kind::RandomVoxels},
                               {"RandomSparseMask", Kind::RandomVoxels},
                               {"Grid", Kind::Lattice},
                               {"Full", Kind::Lattice}});
}

bool interpolatorHasOrder(const std::string& name) {
    return chooseByName<bool>(
        "Interpolator", name,
        {{"BSplineInterpolator", true}, {"BSplineInterpolatorFloat", true}, {"LinearInterpolator", false}});
}

bool weighsMetrics(const ParameterFile& file) {
    return chooseByName<bool>(
        "Registration", file.word("Registration", "MultiResolutionRegistration"),
        {{"MultiResolutionRegistration", false}, {"MultiMetricMultiResolutionRegistration", true}});
}

PointSampling samplingIn(const ComponentKeys& keys, const Geometry& grid) {
    using Kind = PointSampling::Kind;
    PointSampling sampling;
    sampling.kind = samplerNamed(keys.name);
    sampling.count = keys.get("NumberOfSpatialSamples", 5000);
    if (sampling.kind == Kind::RandomPoints)
        sampling.order = keys.get("FixedImageBSplineInterpolationOrder", 1);
    const Vec3d extent = grid.spacing.mul(grid.size - Vec3i::all(1));
    for (int axis = 0; axis < grid.dims; ++axis) {
        const size_t entry = keys.level * grid.dims + axis;
        if (keys.name == "Grid")
            sampling.stride[axis] = keys.file.at<int>(keys.labelled("SampleGridSpacing"), entry).value_or(2);
        if (sampling.kind == Kind::RandomPoints && keys.get("UseRandomSampleRegion", false))
            sampling.region[axis] = keys.file.get(keys.labelled("SampleRegionSize"), norm(extent, NORM_INF) / 3, entry);
    }
    return sampling;
}

ParzenWindow windowIn(const ComponentKeys& keys, const std::string& side, int order) {
    return {keys.get("NumberOf" + side + "HistogramBins", keys.get("NumberOfHistogramBins", 32)),
            keys.get(side + "KernelBSplineOrder", order), keys.get(side + "LimitRangeRatio", 0.01)};
}

CostTerm termIn(const ComponentKeys& keys, const ElastixStage& stage) {
    CostTerm term;
    term.kind = metricNamed(keys.name);
    term.fixedInput = keys.number < stage.fixed.size() ? static_cast<int>(keys.number) : 0;
    term.movingInput = keys.number < stage.moving.size() ? static_cast<int>(keys.number) : 0;
    const Geometry& grid = stage.fixed[term.fixedInput].image.geometry();
    if (term.kind != CostTerm::Kind::LandmarkDistance)
        term.sampling = samplingIn({keys.file, "ImageSampler", keys.number, keys.level}, grid);
    // That sampler keeps to what all the fixed images and masks share, which is all of one grid under one mask.
    for (const PyramidInput& other : stage.fixed)
        if (keys.file.word("ImageSampler") == "MultiInputRandomCoordinate" &&
            (!other.image.geometry().matches(grid) ||
             (!other.mask.empty() && other.mask.mat().data != stage.fixed[0].mask.mat().data)))
            fail("MultiInputRandomCoordinate is supported only for fixed images on one grid, with one mask");
    const ComponentKeys interpolator(keys.file, "Interpolator", keys.number, keys.level, "BSplineInterpolator");
    if (interpolatorHasOrder(interpolator.name))
        term.order = interpolator.get("BSplineInterpolationOrder", 1);
    if (term.order == 0)
        fail("BSplineInterpolationOrder 0 is not supported: it has no gradient");
    term.fixedWindow = windowIn(keys, "Fixed", 0);
    term.movingWindow = windowIn(keys, "Moving", 3);
    term.subtractMeans = keys.get("SubtractMean", true);
    term.scaleToRange = keys.get("UseNormalization", false);
    term.leastOverlap = keys.get("CheckNumberOfSamples", true) ? keys.get("RequiredRatioOfValidSamples", 0.25) : 0;
    for (int axis = 0; axis < grid.dims; ++axis) {
        term.slopeScales[axis] = keys.file.at<double>(keys.labelled("MovingImageDerivativeScales"), axis).value_or(1);
        if (keys.get("ShowExactMetricValue", false))
            term.exactStride[axis] =
                keys.file.at<int>(keys.labelled("ExactMetricSampleGridSpacing"), keys.level * grid.dims + axis)
                    .value_or(1);
    }
    return term;
}

/// A single metric has no weight, unless the registration is the one for several.
std::vector<CostTerm> termsIn(const ParameterFile& file, size_t level, const ElastixStage& stage, bool relative) {
    const bool weighted = weighsMetrics(file);
    const size_t count = std::max<size_t>(file.words("Metric").size(), 1);
    if (count > 1 && !weighted)
        fail("several metrics need the Registration MultiMetricMultiResolutionRegistration");
    std::vector<CostTerm> terms;
    for (size_t k = 0; k < count; ++k) {
        const ComponentKeys keys(file, "Metric", k, level);
        terms.push_back(termIn(keys, stage));
        if (weighted)
            terms.back().weight = keys.get("Use", true) ? keys.get(relative ? "RelativeWeight" : "Weight",
                                                                   1.0 / static_cast<double>(count))
                                                        : 0;
    }
    return terms;
}

Vec3d nodeSpacingIn(const ParameterFile& file, size_t level, size_t levels, const Geometry& grid) {
    const std::string physical = "FinalGridSpacingInPhysicalUnits", voxels = "FinalGridSpacingInVoxels",
                      schedule = "GridSpacingSchedule";
    if (file.has(physical) && file.has(voxels))
        fail("give " + physical + " or " + voxels + ", not both");
    const size_t count = file.words(schedule).size(), dims = grid.dims;
    if (count != 0 && count != levels && count != levels * dims)
        fail(format("%s has %zu values, but needs %zu or %zu", schedule.c_str(), count, levels, levels * dims));
    Vec3d spacing;
    for (int axis = 0; axis < grid.dims; ++axis)
        spacing[axis] =
            (file.has(voxels) ? file.get(voxels, 0.0, axis) * grid.spacing[axis] : file.get(physical, 8.0, axis)) *
            file.get(schedule, std::pow(2.0, levels - 1 - level), count == levels ? level : level * dims + axis);
    return spacing;
}

std::vector<double> scalesIn(const ParameterFile& file, MotionModel model, size_t dims) {
    if (model == MotionModel::Translation || model >= MotionModel::BSpline ||
        file.get("AutomaticScalesEstimation", false))
        return {};
    const bool similarity = model == MotionModel::Similarity;
    const size_t given = file.words("Scales").size(), turns = model == MotionModel::Affine ? dims * dims : 2 * dims - 3;
    std::vector<double> scales(turns, given == 1 && !similarity ? file.get("Scales", 0.0) : 1e5);
    scales.resize(turns + dims, 1);
    if (!similarity)
        return given > 1 ? file.numbers("Scales", scales.size()) : scales;
    scales.insert(dims == 2 ? scales.begin() : scales.end(), 1e4);
    for (size_t k = 0; k < scales.size(); ++k)
        scales[k] = file.at<double>("Scales", k).value_or(scales[k]);
    return scales;
}

Image atLeast(const Image& image, double threshold) {
    Image above(image.geometry(), PixelType::UInt8);
    compare(cast(image, PixelType::Float32, "cpu").mat(), threshold, above.mat(Access::Overwrite), CMP_GE);
    return above;
}

} // namespace

void refuseMissingComponents(const ParameterFile& file) {
    weighsMetrics(file);
    const MotionModel model = modelIn(file);
    for (const std::string& name : file.words("Metric"))
        if (metricNamed(name) == CostTerm::Kind::BendingEnergy && model == MotionModel::KernelSpline)
            fail(name + " is not supported for a SplineKernelTransform, in elastix either");
    for (const std::string& name : file.words("Interpolator"))
        interpolatorHasOrder(name);
    for (const std::string& name : file.words("ImageSampler"))
        samplerNamed(name);
    translateOptimizer(file, 0, 1);
}

ElastixStage translateStage(const ParameterFile& file, const ElastixInputs& fixed, const ElastixInputs& moving,
                            ElastixLog& log) {
    const int levels = file.get("NumberOfResolutions", 3);
    if (levels < 1 || levels > mostLevels)
        fail(format("NumberOfResolutions is from 1 to %d, not %d", mostLevels, levels));
    ElastixStage stage{translatePyramids(file, "Fixed", fixed, levels, log),
                       translatePyramids(file, "Moving", moving, levels, log),
                       {}};
    const Geometry &grid = fixed.images[0].geometry(), &other = moving.images[0].geometry();
    ParametricOptions& options = stage.options;
    options.model = modelIn(file);
    options.addToInitial = addsToInitial(file);
    options.splineOrder = file.get("BSplineTransformSplineOrder", 3);
    if (options.model == MotionModel::KernelSpline)
        options.kernel = splineKernelIn(file, grid.dims);
    options.scales = scalesIn(file, options.model, grid.dims);
    options.seed = file.get("RandomSeed", 121212);
    options.device = log.device();
    options.levels.resize(levels);
    for (int k = 0; k < levels; ++k) {
        ParametricLevel& level = options.levels[k];
        level.steps =
            translateOptimizer(file, k, (grid.spacing[0] + grid.spacing[1] + other.spacing[0] + other.spacing[1]) / 4);
        level.relativeWeights = file.get("UseRelativeWeights", false);
        level.terms = termsIn(file, k, stage, level.relativeWeights);
        for (size_t metric = level.terms.size(); metric-- > 0;)
            if (level.terms[metric].exactStride != Vec3i())
                level.exactInterval = ComponentKeys(file, "Metric", metric, k).get("ExactMetricEveryXIterations", 1);
        level.stiffEdge = ComponentKeys(file, "Transform", 0, k).get("PassiveEdgeWidth", 0);
        if (options.model == MotionModel::BSpline)
            level.nodeSpacing = nodeSpacingIn(file, k, levels, grid);
    }
    if (std::max(fixed.images.size(), moving.images.size()) > options.levels[0].terms.size())
        fail("there are more images than metrics");
    return stage;
}

void chooseStart(const ParameterFile& file, ElastixStage& stage) {
    ParametricOptions& options = stage.options;
    if (options.model >= MotionModel::BSpline)
        return;
    const std::string key = "AutomaticTransformInitializationMethod";
    const bool affine = options.model == MotionModel::Affine,
               masked = affine || options.model == MotionModel::Translation;
    const auto anchor = chooseByName<Anchor>(key, file.word(key, "GeometricalCenter"),
                                             {{"GeometricalCenter", Anchor::Middle},
                                              {"CenterOfGravity", Anchor::Mass},
                                              {"Origins", affine ? Anchor::Origin : Anchor::Middle},
                                              {"GeometryTop", affine ? Anchor::Top : Anchor::Middle}});
    const int points = affine ? file.get("NumberOfSamplesForCenteredTransformInitialization", 10000) : 0;
    const bool binary = affine && anchor == Anchor::Mass && file.get("CenterOfGravityUsesLowerThreshold", false);
    const auto find = [&](const PyramidInput& input, Anchor which) {
        return anchorOf(binary ? atLeast(input.image, file.get("LowerThresholdForCenterGravity", 500.0)) : input.image,
                        masked ? input.mask : Image(), which, points);
    };
    const Vec3d from = find(stage.fixed[0], anchor);
    if (file.get("AutomaticTransformInitialization", false) && options.initial.dims() == 0)
        options.translation = find(stage.moving[0], anchor) - from;

    const Geometry& grid = stage.fixed[0].image.geometry();
    options.center = from;
    if (anchor == Anchor::Top && grid.dims == 3)
        options.center[2] = find(stage.fixed[0], Anchor::Middle)[2] + (grid.direction * grid.spacing)[2] / 2;
    if (anchor == Anchor::Origin)
        options.center += stage.moving[0].image.geometry().center() - find(stage.moving[0], anchor);
    const bool byIndex = file.has("CenterOfRotation");
    if (byIndex || file.has("CenterOfRotationPoint")) {
        Vec3d given;
        std::copy_n(file.numbers(byIndex ? "CenterOfRotation" : "CenterOfRotationPoint", grid.dims).begin(), grid.dims,
                    given.val);
        options.center = byIndex ? Transform::affine(grid.dims, grid.indexToWorld()).map(given) : given;
    }
    if (!options.addToInitial)
        options.center = options.initial.map(options.center);
}

} // namespace cv::oclreg::detail
