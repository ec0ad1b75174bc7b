#include "context/fixture.hpp"
#include "image/arrays.hpp"
#include "image/host_memory.hpp"

#include <sstream>

namespace opencv_test {
namespace {

using ImageResidency = TwoContexts;

void increment(const Image& image, const ExecutionContext& context) {
    Kernel(incrementSource, "increment", "", context).set("a", image).run(image.geometry().total());
}

Vec3i counts(const Image& image) {
    const TransferCounts transfers = image.transfers();
    return {transfers.uploads, transfers.downloads, transfers.betweenContexts};
}

TEST(ImageModel, MatricesAreFrameZYX) {
    const Image series(Geometry(Vec3i(4, 3, 2)), PixelType::UInt64, 2, {{5, 1, 0}, {3, 1, 0}});
    EXPECT_EQ(series.toString(),
              "4 x 3 x 2 uint64, 2 channels, 15 frames; not allocated; transfers: 0 up, 0 down, 0 between contexts");
    const Mat m = series.mat(Access::Overwrite);
    EXPECT_EQ(std::vector<int>(m.size.p, m.size.p + m.dims), std::vector<int>({15, 2, 3, 4}));
    EXPECT_EQ(m.type(), CV_64FC2);
    EXPECT_EQ(Image(randomMat({2, 3, 4}, CV_16S)).geometry().size, Vec3i(4, 3, 2));
    EXPECT_TRUE(Image(Mat()).empty());
}

TEST(ImageModel, BadShapesAreNamed) {
    EXPECT_CV_ERROR(Image(floats(), Geometry(Size(16, 24))), "the geometry is 16 x 24, but the pixels are 24 x 16");
    EXPECT_CV_ERROR(Image(floats()).withGeometry(Geometry(Vec3i(24, 16, 1))), "the geometry is 24 x 16 x 1");
    EXPECT_CV_ERROR(Image(randomMat({2, 2, 2, 2}, CV_8U)), "a 4D one");
    EXPECT_CV_ERROR(Image(Geometry(Size(2, 2)), PixelType::UInt8, 0), "channels, not 0");
    EXPECT_CV_ERROR(Image(Geometry(Vec3i::all(1 << 30)), PixelType::UInt8), "too large");
}

TEST(ImageModel, WrapsWithoutACopyAndKeepsItsMemoryAlive) {
    const Mat host = floats();
    EXPECT_EQ(Image(host).mat().data, host.data);
    const Mat survivor = Image(clone(floats().getUMat(ACCESS_READ))).mat();
    EXPECT_TRUE(holds(survivor, floats()));
    EXPECT_TRUE(isAligned<64>(detail::allocateHost({3000, 3001}, CV_8U).data));
}

TEST(ImageModel, WritesReachAViewWithGaps) {
    const Mat host = floats();
    const Image image(host.colRange(2, 5));
    EXPECT_TRUE(image.mat().isContinuous());
    image.mat(Access::ReadWrite) += 1;
    image.flush();
    const Mat expected = floats();
    expected.colRange(2, 5) += 1;
    EXPECT_TRUE(holds(host, expected));
}

TEST_F(ImageResidency, ReadsLeaveEveryCopyFresh) {
    const Image image(floats());
    for (int round = 0; round < 2; ++round) {
        EXPECT_TRUE(holds(image.umat(a), floats()));
        EXPECT_TRUE(holds(image.umat(a.cloneWithNewQueue()), floats()));
        EXPECT_TRUE(holds(image.umat(b), floats()));
        EXPECT_TRUE(holds(image.mat(), floats()));
    }
    EXPECT_EQ(counts(image), Vec3i(2, 0, 0));
}

TEST_F(ImageResidency, WritesMoveOnlyWhatIsNeeded) {
    const Image image(floats());
    increment(image, a);
    increment(image.withGeometry(image.geometry()), a);
    increment(image, b);
    EXPECT_TRUE(isCompatible(image.home(), b));
    EXPECT_TRUE(holds(image.mat(), floats() + 3));
    oclreg::copyTo(floats(2), image.mat(Access::Overwrite));
    image.umat(a, Access::Overwrite);
    EXPECT_EQ(counts(image), Vec3i(1, 1, 1));
}

TEST_F(ImageResidency, StaleDeviceCopiesAreFreedByDefault) {
    for (const bool keep : {false, true}) {
        const Image image(floats());
        image.keepStaleCopies(keep);
        const UMat old = image.umat(a);
        image.mat(Access::ReadWrite) += 1;
        EXPECT_EQ(old.u->urefcount, keep ? 2 : 1);
        std::ostringstream text;
        text << image;
        EXPECT_EQ(text.str().find("stale in context") != std::string::npos, keep) << image;
        EXPECT_TRUE(holds(image.umat(a), floats() + 1));
    }
}

TEST_F(ImageResidency, WritesReachTheWrappedArray) {
    const Mat host = floats();
    increment(Image(host), a);
    EXPECT_TRUE(holds(host, floats() + 1));

    const UMat device = plainUMat(floats(), a);
    const Image image(device);
    EXPECT_EQ(image.umat(a).u, device.u);
    increment(image, b);
    image.flush();
    EXPECT_TRUE(holds(device, floats() + 1));
}

TEST_F(ImageResidency, WrappingTheSameMatrixSharesItsState) {
    Mat host = floats();
    const Image first(host);
    const Image second(host);
    increment(first, a);
    increment(second, b);
    increment(Image(first.umat(a)), a);
    EXPECT_TRUE(holds(second.mat(), floats() + 3));

    floats(2).copyTo(host);
    EXPECT_TRUE(holds(Image(host).umat(a), floats(2)));
}

TEST_F(ImageResidency, ARefilledMatrixAndUnflushedWritesBothSurvive) {
    Mat frame = floats();
    std::vector<Image> results;
    for (const int seed : {1, 2}) {
        floats(seed).copyTo(frame);
        results.emplace_back(frame);
        increment(results.back(), a);
    }
    EXPECT_TRUE(holds(results[1].mat(), floats(2) + 1));
    EXPECT_TRUE(holds(results[0].mat(), floats(1) + 1));
    EXPECT_TRUE(holds(frame, floats(2) + 1));
}

TEST_F(ImageResidency, CallsThatReadItsMatrixLeaveAnImageAlone) {
    const Mat host = floats();
    const Image image(host);
    const auto read = [&] {
        Mat result;
        std::vector<Mat> levels;
        shrink(host, result, 2);
        resample(host, result, Transform());
        pyramid(host, levels);
    };
    image.umat(a);
    read();
    increment(image, a);
    EXPECT_EQ(counts(image), Vec3i(1, 0, 0));
    read();
    image.flush();
    EXPECT_TRUE(holds(host, floats() + 1));
}

TEST_F(ImageResidency, AFailureKeepsTheState) {
    const Image image(floats());
    increment(image, a);
    const std::string before = image.toString();
    ExecutionContext broken = createContext();
    broken.setUseOpenCL(false);
    EXPECT_CV_ERROR(image.umat(broken, Access::ReadWrite), "cannot allocate");
    EXPECT_EQ(image.toString(), before);
    EXPECT_TRUE(holds(image.mat(), floats() + 1));
}

TEST_F(ImageResidency, ResultsFollowTheRulesForOutputs) {
    const ContextScope scope(b);
    const Image result(clone(floats(), a));
    Mat host;
    UMat device;
    const UMat allocated = allocate(b, floats().size(), CV_32F);
    detail::storeResult(result, host);
    detail::storeResult(result, device);
    detail::storeResult(result, allocated);
    EXPECT_TRUE(holds(host, floats()));
    EXPECT_TRUE(holds(device, floats()));
    EXPECT_TRUE(holds(allocated, floats()));
    EXPECT_TRUE(isCompatible(device, b));
    EXPECT_TRUE(refuses([&] { detail::storeResult(result, result.umat(a)); }, "'dst'"));
}

} // namespace
} // namespace opencv_test
