#include "translation.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

namespace {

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

} // namespace

void refuseMissingTerms(const ParameterFile& file, MotionModel model) {
    weighsMetrics(file);
    for (const std::string& name : file.words("Metric"))
        if (metricNamed(name) == CostTerm::Kind::BendingEnergy && model == MotionModel::KernelSpline)
            fail(name + " is not supported for a SplineKernelTransform, in elastix either");
    for (const std::string& name : file.words("Interpolator"))
        interpolatorHasOrder(name);
    for (const std::string& name : file.words("ImageSampler"))
        samplerNamed(name);
}

std::vector<CostTerm> translateTerms(const ParameterFile& file, size_t level, const ElastixStage& stage,
                                     bool relative) {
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

} // namespace cv::oclreg::detail
