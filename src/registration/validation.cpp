#include "registration/validation.hpp"

#include "registration/levels.hpp"

namespace cv::oclreg::detail {
namespace {

constexpr double FEWEST_VOXELS_A_SIDE = 4;
constexpr size_t MOST_LANDMARKS = 10000;

void validateImage(const Image& image, const char* name, int dims) {
    if (image.geometry().dims != dims)
        CV_Error_(Error::StsBadArg, ("the %s is %dD, but the fixed image is %dD", name, image.geometry().dims, dims));
    if (image.frames() != 1)
        CV_Error_(Error::StsBadArg, ("the %s has %d frames: register one frame at a time", name, image.frames()));
}

void validateSizes(const Geometry& fixed, const Geometry& moving) {
    for (const Geometry* grid : {&fixed, &moving}) {
        Vec3i size = grid->size;
        std::sort(size.val, size.val + 3);
        if (size[1] < FEWEST_VOXELS_A_SIDE)
            CV_Error_(Error::StsBadSize, ("the %s image is too small: two of its sides need at least %g voxels",
                                          grid == &fixed ? "fixed" : "moving", FEWEST_VOXELS_A_SIDE));
    }
    const double spacing = std::max(finestSpacing(fixed), finestSpacing(moving));
    if (std::min(sortedSides(fixed)[0], sortedSides(moving)[0]) < 0.999 * FEWEST_VOXELS_A_SIDE * spacing)
        CV_Error_(Error::StsBadSize,
                  ("one image spans fewer than %g voxels of the other (spacings %g and %g): check their units",
                   FEWEST_VOXELS_A_SIDE, finestSpacing(fixed), finestSpacing(moving)));
}

void validateLandmarks(const RegistrationOptions& options) {
    const size_t count = options.fixedLandmarks.size();
    if (count != options.movingLandmarks.size())
        CV_Error_(Error::StsBadArg,
                  ("there are %zu fixed landmarks but %zu moving ones", count, options.movingLandmarks.size()));
    if (count > MOST_LANDMARKS)
        CV_Error_(Error::StsOutOfRange, ("there are %zu landmarks, but the limit is %zu", count, MOST_LANDMARKS));
    for (size_t k = 0; k < count; ++k)
        if (!std::isfinite(norm(options.fixedLandmarks[k]) + norm(options.movingLandmarks[k])))
            CV_Error_(Error::StsBadArg, ("landmark pair %zu is not finite", k + 1));
}

} // namespace

void validate(const Image& fixed, const Image& moving, const RegistrationOptions& options) {
    if (fixed.empty() || moving.empty())
        CV_Error_(Error::StsBadArg, ("the %s image is empty", fixed.empty() ? "fixed" : "moving"));
    const int dims = fixed.geometry().dims;
    validateImage(fixed, "fixed image", dims);
    validateImage(moving, "moving image", dims);
    if (!options.fixedMask.empty())
        validateImage(options.fixedMask, "fixed mask", dims);
    if (!options.movingMask.empty())
        validateImage(options.movingMask, "moving mask", dims);
    validateSizes(fixed.geometry(), moving.geometry());
    validateLandmarks(options);

    // nameOf() refuses a value that is not one of the enumeration's.
    nameOf(options.transform);
    nameOf(options.metric);
    nameOf(options.preset);
    if (options.transform == TransformKind::Homography && dims != 2)
        CV_Error(Error::StsBadArg, "a homography needs 2D images");
    if (!(options.smoothness >= 0.25 && options.smoothness <= 8))
        CV_Error_(Error::StsOutOfRange, ("smoothness is %g, but must be from 0.25 to 8", options.smoothness));
    if (options.initial.dims() != 0 && options.initial.dims() != dims)
        CV_Error_(Error::StsBadArg,
                  ("the initial transform is %dD, but the images are %dD", options.initial.dims(), dims));
    if (options.initial.isLinear() && !(std::abs(determinant(options.initial.matrix())) > 0))
        CV_Error(Error::StsBadArg, "the initial transform is singular");
}

} // namespace cv::oclreg::detail
