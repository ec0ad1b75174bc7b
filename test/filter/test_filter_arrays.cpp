// The Mat and UMat forms, and where the data lives.
#include "filter/reference.hpp"

namespace opencv_test {
namespace {

double difference(InputArray actual, const Mat& expected) {
    Mat pixels;
    copyTo(actual, pixels);
    return worstError(valuesOf(Image(pixels)), valuesOf(Image(expected)));
}

template <class Matrix>
void expectViewsAndAliasesToWork() {
    const Mat pixels = randomImage(Geometry(Size(40, 30))).mat(), smooth = gaussian(Image(pixels), 2, "cpu").mat();
    Matrix matrix, large, result;
    pixels.copyTo(matrix);
    gaussian(matrix, result, 2);
    EXPECT_LT(difference(result, smooth), 1e-4);

    for (const Rect& view : {Rect(3, 2, 40, 30), Rect(0, 5, 40, 30)}) {
        Mat(40, view.x == 0 ? 40 : 50, CV_32F, Scalar(0)).copyTo(large);
        gaussian(matrix, large(view), 2);
        EXPECT_LT(difference(large(view), smooth), 1e-4);
        EXPECT_EQ(cv::norm(large.rowRange(0, 2)), 0);
        pixels.copyTo(large(view));
        gaussian(large(view), result, 2);
        EXPECT_LT(difference(result, smooth), 1e-4);
    }

    gaussian(matrix, matrix, 2);
    EXPECT_LT(difference(matrix, smooth), 1e-4);
    shrink(matrix, matrix, 2);
    EXPECT_LT(difference(matrix, shrink(Image(smooth), 2).mat()), 1e-4);
    cast(matrix, matrix, CV_8U);
    EXPECT_EQ(matrix.type(), CV_8U);
    EXPECT_LE(difference(matrix, shrink(Image(smooth), 2).mat()), 0.5001);
}

TEST(FilterArrays, Mat) {
    const size_t launches = launchCount();
    expectViewsAndAliasesToWork<Mat>();
    EXPECT_EQ(launchCount(), launches);
}

TEST(FilterArrays, UMat) {
    SKIP_WITHOUT_OPENCL();
    const ContextScope scope(createContext());
    const size_t launches = launchCount();
    expectViewsAndAliasesToWork<UMat>();
    EXPECT_GT(launchCount(), launches);
}

TEST(FilterArrays, ANamedDeviceOverridesTheKindOfArray) {
    const Mat volume = randomImage(Geometry(Vec3i(9, 8, 7))).mat();
    for (const std::string& device : testDevices()) {
        const size_t launches = launchCount();
        Mat onHost;
        UMat onDevice;
        bsplinePrefilter(volume, onHost, 3, device);
        bsplinePrefilter(volume, onDevice, 3, device);
        EXPECT_EQ(launchCount() > launches, device != "cpu");
        EXPECT_LT(difference(onHost, bsplinePrefilter(Image(volume)).mat()), 1e-3);
        EXPECT_EQ(difference(onDevice, onHost), 0);
    }
}

TEST(FilterArrays, InputsCrossContextsButOutputsDoNot) {
    SKIP_WITHOUT_OPENCL();
    const Mat pixels = randomImage(Geometry(Size(40, 30))).mat();
    UMat foreign = allocate(createContext(), pixels.size(), CV_32F), result;
    pixels.copyTo(foreign);
    const ContextScope scope(createContext());
    gaussian(foreign, result, 2);
    EXPECT_TRUE(isCompatible(result, ocl::OpenCLExecutionContext::getCurrent()));
    EXPECT_LT(difference(result, gaussian(Image(pixels), 2).mat()), 1e-4);
    EXPECT_CV_ERROR(gaussian(pixels, foreign, 2), "context");
}

TEST(FilterArrays, VectorsTakeAColumnAndMayGrowInPlace) {
    const Mat column = Mat(Matx61f(1, 2, 3, 4, 5, 6));
    for (const std::string& device : testDevices()) {
        std::vector<float> values;
        shrink(column, values, 2, device);
        EXPECT_EQ(values, std::vector<float>({2, 4, 6}));
    }
    std::vector<float> row = {1, 2, 3};
    resample(row, row, Transform::translation(2, {0.5, 0, 0}), Geometry(Size(400, 1)));
    ASSERT_EQ(row.size(), 400U);
    EXPECT_EQ(Vec3f(row.data()), Vec3f(1.5, 2.5, 0));
}

TEST(FilterArrays, ARefusedCallInPlaceKeepsItsInput) {
    Mat bytes(4, 4, CV_8U, Scalar(7));
    EXPECT_CV_ERROR(gaussian(bytes, bytes, -1), "sigma");
    EXPECT_EQ(bytes.type(), CV_8U);
    EXPECT_EQ(countNonZero(bytes != 7), 0);
}

TEST(FilterArrays, AChainUploadsOnceAndDownloadsOnce) {
    SKIP_WITHOUT_OPENCL();
    const ContextScope scope(createContext());
    std::vector<Image> chain{randomImage(Geometry(Vec3i(20, 18, 8)), PixelType::Int16)};
    chain.push_back(cast(chain.back(), PixelType::Float32, "opencl"));
    chain.push_back(gaussian(chain.back(), 1.5));
    chain.push_back(shrink(chain.back(), 2));
    chain.push_back(gaussianAlong(chain.back(), 1, 1));
    chain.push_back(bsplinePrefilter(chain.back()));
    chain.back().mat();
    for (size_t k = 0; k < chain.size(); ++k) {
        EXPECT_EQ(chain[k].transfers().uploads, k == 0 ? 1 : 0);
        EXPECT_EQ(chain[k].transfers().downloads, k + 1 == chain.size() ? 1 : 0);
        EXPECT_EQ(chain[k].transfers().betweenContexts, 0);
    }
}

} // namespace
} // namespace opencv_test
