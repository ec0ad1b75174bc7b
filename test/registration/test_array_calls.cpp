// The calls in OpenCV's shapes, checked by OpenCV's own warps.
#include "registration/phantom.hpp"

#include <opencv2/imgproc.hpp>

namespace opencv_test {
namespace {

Mat picture(const Mapping& toScene = mappingOf(Transform())) {
    return Phantom(2).draw(sceneGrid(2), toScene).mat().clone();
}

double meanDifference(const Mat& a, const Mat& b) {
    return cv::norm(a, b, NORM_L1) / static_cast<double>(a.total());
}

TEST(RegisterArrays, FindTransformSuitsWarpAffineAndWarpPerspective) {
    const Mat fixed = picture(), moving = picture(mappingOf(Transform::euler(2, {0, 0, 2}, {3, -2, 0})));
    Mat matrix = Mat::eye(2, 3, CV_32F), warped;
    EXPECT_EQ(findTransform(fixed, moving, matrix, TransformKind::Rigid).verdict, Verdict::Success);
    ASSERT_EQ(matrix.type(), CV_32F);
    warpAffine(moving, warped, matrix, fixed.size(), INTER_LINEAR | WARP_INVERSE_MAP);
    EXPECT_LT(meanDifference(fixed, warped), 0.005);

    matrix.convertTo(matrix, CV_64F);
    const RegistrationResult refined =
        findTransform(fixed, moving, matrix, TransformKind::Homography, Mat::ones(moving.size(), CV_8U));
    EXPECT_EQ(refined.stages.size(), 1U);
    ASSERT_EQ(matrix.type(), CV_64F);
    warpPerspective(moving, warped, matrix, fixed.size(), INTER_LINEAR | WARP_INVERSE_MAP);
    EXPECT_LT(meanDifference(fixed, warped), 0.005);

    Mat wrong = Mat::eye(4, 4, CV_32F);
    EXPECT_CV_ERROR(findTransform(fixed, moving, wrong), "2 x 3");
    EXPECT_CV_ERROR(findTransform(fixed, moving, matrix, TransformKind::Deformable), "findDenseMap");
}

TEST(RegisterArrays, FindDenseMapSuitsRemap) {
    const Mat fixed = picture(), moving = picture(sineWarp(2));
    const size_t before = launchCount();
    Mat map, warped;
    findDenseMap(fixed, moving, map);
    remap(moving, warped, map, noArray(), INTER_LINEAR);
    EXPECT_LT(meanDifference(fixed, warped), 0.01);
    EXPECT_EQ(launchCount(), before);
}

TEST(RegisterArrays, UMatsRunInTheCurrentContext) {
    SKIP_WITHOUT_OPENCL();
    const Mat fixed = picture(), moving = picture(sineWarp(2));
    const ocl::OpenCLExecutionContext context = createContext();
    const ContextScope scope(context);
    UMat first, second, map;
    fixed.copyTo(first);
    moving.copyTo(second);
    const size_t before = launchCount();
    EXPECT_EQ(findDenseMap(first, second, map).device, context.getDevice().name());
    EXPECT_GT(launchCount(), before);
    EXPECT_TRUE(isCompatible(map, context));
    Mat warped;
    remap(moving, warped, map.getMat(ACCESS_READ), noArray(), INTER_LINEAR);
    EXPECT_LT(meanDifference(fixed, warped), 0.01);
}

} // namespace
} // namespace opencv_test
