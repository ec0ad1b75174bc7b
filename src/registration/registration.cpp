#include "image/arrays.hpp"
#include "registration/compile_ahead.hpp"
#include "registration/memory.hpp"
#include "registration/sequence.hpp"
#include "registration/validation.hpp"
#include "resample/resampler.hpp"
#include "transform/fields.hpp"
#include "transform/homogeneous.hpp"

namespace cv::oclreg {
namespace {

using namespace detail;

double coreSeconds(const Geometry& fixed, const Geometry& moving, TransformKind kind) {
    const double search = fixed.dims == 2 ? 0.05 : 0.1, perVoxel = kind >= TransformKind::BSpline ? 5e-7 : 1e-8;
    return search + perVoxel * static_cast<double>(fixed.total()) + 1e-8 * static_cast<double>(moving.total());
}

/// Whether the stages can take the initial transform into their own matrix.
bool startsFromMatrix(const RegistrationOptions& options) {
    return options.initial.isLinear() &&
           (options.transform == TransformKind::Homography || isAffine(options.initial.matrix()));
}

void countJacobians(const Engine& engine, const Geometry& grid, RegistrationResult& result) {
    engine.trim();
    const Image determinants = jacobianDeterminant(engine, result.transform, grid);
    const Mat values = determinants.mat().reshape(1, {static_cast<int>(grid.total()), 1});
    minMaxIdx(values, &result.minJacobian, &result.maxJacobian);
    // A mirrored start turns every voxel over, which is no fold.
    const int turned = countNonZero(values <= 0);
    const double share = static_cast<double>(std::min(turned, values.rows - turned)) / values.rows;
    result.foldedVoxels = std::llround(share * static_cast<double>(result.fixed.geometry().total()));
}

/// Registers to the moving image as the initial transform shows it on the fixed grid.
void runAfterInitial(const Engine& engine, const Image& fixed, const Image& moving, RegistrationOptions options,
                     RegistrationResult& result) {
    const Transform initial = options.initial;
    const Geometry& grid = fixed.geometry();
    ResampleOptions nearest;
    nearest.interpolation = Interpolation::Nearest;
    if (!options.movingMask.empty())
        options.movingMask = resample(engine, options.movingMask, initial, grid, nearest);
    std::vector<double> residuals;
    options.movingLandmarks = initial.inverseMapPoints(options.movingLandmarks, residuals);
    options.initial = Transform::affine(grid.dims, Matx44d::eye());

    ResampleOptions linear;
    linear.outsideValue = NAN;
    linear.pixelType = PixelType::Float32;
    runStages(engine, fixed, resample(engine, moving, initial, grid, linear), options, result);
    result.transform = Transform::compose({result.transform, initial});
}

} // namespace

RegistrationResult registerImages(const Image& fixed, const Image& moving, const RegistrationOptions& options) {
    const int64 start = getTickCount();
    validate(fixed, moving, options);
    const Engine engine = Engine::select(options.device, {fixed, moving, options.fixedMask, options.movingMask},
                                         coreSeconds(fixed.geometry(), moving.geometry(), options.transform));
    const auto builds = compileAhead(engine, fixed.geometry().dims, options.transform);
    RegistrationResult result;
    result.fixed = fixed;
    result.moving = moving;
    result.device = engine.name();
    const FittingPair pair = fitToBudget(engine, fixed, moving, options);
    if (startsFromMatrix(options))
        runStages(engine, pair.fixed, pair.moving, pair.options, result);
    else
        runAfterInitial(engine, pair.fixed, pair.moving, pair.options, result);
    result.skippedLevels = pair.halvings;
    if (pair.halvings > 0)
        result.reason += format(" To fit the memory budget, the images were first shrunk %d times along each side.",
                                1 << pair.halvings);
    // Our own deformations never fold, but an initial one may, and so does a homography beyond its horizon.
    if (!startsFromMatrix(options) || result.minJacobian * result.maxJacobian <= 0)
        countJacobians(engine, pair.fixed.geometry(), result);
    result.seconds = static_cast<double>(getTickCount() - start) / getTickFrequency();
    return result;
}

RegistrationResult registerImages(InputArray fixed, InputArray moving, const RegistrationOptions& options) {
    return registerImages(fixed.empty() ? Image() : borrowImage(fixed), moving.empty() ? Image() : borrowImage(moving),
                          options);
}

} // namespace cv::oclreg
