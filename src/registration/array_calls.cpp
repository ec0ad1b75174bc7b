// Registration in the shapes that OpenCV's own functions have.
#include "image/arrays.hpp"
#include "opencv2/oclreg/memory.hpp"
#include "opencv2/oclreg/registration.hpp"
#include "transform/homogeneous.hpp"

namespace cv::oclreg {
namespace {

RegistrationResult registerPictures(InputArray fixed, InputArray moving, const RegistrationOptions& options) {
    if (fixed.dims() > 2 || moving.dims() > 2)
        CV_Error(Error::StsBadArg, "this call takes 2D images: use registerImages for volumes");
    return registerImages(fixed, moving, options);
}

Transform transformOf(InputArray warpMatrix) {
    Mat given;
    oclreg::convertTo(warpMatrix, given, CV_64F);
    if (given.channels() != 1 || given.cols != 3 || given.rows < 2 || given.rows > 3)
        CV_Error(Error::StsBadSize, "warpMatrix must be empty, 2 x 3 or 3 x 3");
    Matx33d matrix = Matx33d::eye();
    given.copyTo(Mat(given.rows, 3, CV_64F, matrix.val));
    // ECC's callers pass the identity when they have no estimate.
    return matrix == Matx33d::eye() ? Transform() : Transform::homography(matrix * (1 / matrix(2, 2)));
}

} // namespace

RegistrationResult findTransform(InputArray templateImage, InputArray inputImage, InputOutputArray warpMatrix,
                                 TransformKind motionType, InputArray inputMask, const RegistrationOptions& options) {
    if (motionType > TransformKind::Homography)
        CV_Error(Error::StsBadArg, "no matrix describes a deformation: use findDenseMap");
    RegistrationOptions settings = options;
    settings.transform = motionType;
    if (!inputMask.empty())
        settings.movingMask = detail::borrowImage(inputMask);
    if (!warpMatrix.empty())
        settings.initial = transformOf(warpMatrix);
    RegistrationResult result = registerPictures(templateImage, inputImage, settings);

    if (!result.transform.isLinear())
        CV_Error(Error::StsBadArg, "no matrix describes the result, since the initial transform is not linear");
    const Matx33d matrix = detail::planarMatrix(result.transform.matrix());
    const int rows = motionType == TransformKind::Homography || warpMatrix.rows() == 3 ? 3 : 2;
    const int depth = !warpMatrix.empty() && warpMatrix.depth() == CV_64F ? CV_64F : CV_32F;
    oclreg::convertTo(Mat(matrix).rowRange(0, rows), warpMatrix, depth);
    return result;
}

RegistrationResult findDenseMap(InputArray fixed, InputArray moving, OutputArray map,
                                const RegistrationOptions& options) {
    RegistrationResult result = registerPictures(fixed, moving, options);
    const Image field = toField(result.transform, result.fixed.geometry(), options.device);
    Mat_<Vec2f> positions = field.mat(Access::ReadWrite);
    positions.forEach([](Vec2f& position, const int* at) { position += Vec2f(Vec2i(at[1], at[0])); });
    detail::storeResult(field, map);
    return result;
}

} // namespace cv::oclreg
