#include "transform_file.hpp"
#include "translation.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

namespace {

constexpr int mostLevels = 30;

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

} // namespace

void refuseMissingComponents(const ParameterFile& file) {
    refuseMissingTerms(file, modelIn(file));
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
        level.terms = translateTerms(file, k, stage, level.relativeWeights);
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

} // namespace cv::oclreg::detail
