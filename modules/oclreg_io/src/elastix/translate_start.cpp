#include "opencv2/oclreg/filter.hpp"
#include "transform/homogeneous.hpp"
#include "translation.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

namespace {

Image atLeast(const Image& image, double threshold) {
    Image above(image.geometry(), PixelType::UInt8);
    compare(cast(image, PixelType::Float32, "cpu").mat(), threshold, above.mat(Access::Overwrite), CMP_GE);
    return above;
}

} // namespace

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
        const Vec3d given = file.vector(byIndex ? "CenterOfRotation" : "CenterOfRotationPoint", grid.dims);
        options.center = byIndex ? applyMatrix(grid.indexToWorld(), given) : given;
    }
    if (!options.addToInitial)
        options.center = options.initial.map(options.center);
}

} // namespace cv::oclreg::detail
