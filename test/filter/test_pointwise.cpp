#include "filter/reference.hpp"

#include <cstring>
#include <limits>

namespace opencv_test {
namespace {

template <class From, class To>
void expectCast(PixelType from, const std::vector<From>& values, PixelType to, const std::vector<To>& expected) {
    const Image src(Geometry(Size(static_cast<int>(values.size()), 1)), from);
    std::memcpy(src.mat(Access::Overwrite).data, values.data(), values.size() * sizeof(From));
    for (const std::string& device : testDevices()) {
        const Image dst = cast(src, to, device);
        EXPECT_EQ(dst.home().empty(), device == "cpu");
        const To* result = dst.mat().ptr<To>();
        EXPECT_EQ(std::vector<To>(result, result + values.size()), expected) << device;
    }
}

TEST(Cast, PassesThroughEveryType) {
    const Image src = randomImage(Geometry(Vec3i(19, 3, 2)), PixelType::UInt8, 3, 2);
    for (const std::string& device : testDevices()) {
        Image image = src;
        for (int type = static_cast<int>(PixelType::UInt64); type >= 0; --type)
            image = cast(image, static_cast<PixelType>(type), device);
        EXPECT_EQ(worstError(valuesMadeOn(device, image), valuesOf(src)), 0) << device;
        EXPECT_EQ(image.frameAxes().at(0).spacing, 2.5);
    }
}

TEST(Cast, RoundsAndSaturates) {
    expectCast<float, uchar>(PixelType::Float32, {-1.7F, 0.5F, 1.5F, 2.99F, 300.7F, NAN, INFINITY}, PixelType::UInt8,
                             {0, 0, 2, 3, 255, 0, 255});
    expectCast<double, short>(PixelType::Float64, {0.5 + 1e-12, -2.5, -3.5, 1e-300, 1e300, -INFINITY, NAN},
                              PixelType::Int16, {1, -2, -4, 0, 32767, -32768, 0});
}

TEST(Cast, WideTypesAreExact) {
    using Limits = std::numeric_limits<int64_t>;
    expectCast<int, double>(PixelType::Int32, {16777217, INT_MIN, 0, -1}, PixelType::Float64,
                            {16777217, INT_MIN, 0, -1});
    expectCast<int64_t, unsigned>(PixelType::Int64, {-1, 4294967295, 4294967296, 16777217}, PixelType::UInt32,
                                  {0, 4294967295, 4294967295, 16777217});
    expectCast<uint64_t, int64_t>(PixelType::UInt64, {~uint64_t{0}, 9007199254740993}, PixelType::Int64,
                                  {Limits::max(), 9007199254740993});
    expectCast<double, int64_t>(PixelType::Float64, {0x1p63, -0x1p63, 0x1p53 + 2, -1e30}, PixelType::Int64,
                                {Limits::max(), Limits::min(), 9007199254740994, Limits::min()});

    RNG rng(3);
    std::vector<int64_t> integers{Limits::max(), Limits::min()};
    for (int k = 0; k < 640; ++k)
        integers.push_back(static_cast<int64_t>(uint64_t{rng.next()} << 32 | rng.next()) >> k % 64);
    expectCast<int64_t, double>(PixelType::Int64, integers, PixelType::Float64, {integers.begin(), integers.end()});
}

TEST(Shrink, PicksVoxelsAboutTheCentre) {
    Geometry geometry(Vec3i(41, 10, 3));
    geometry.spacing = {0.5, 2, 3};
    geometry.direction = {0, -1, 0, 1, 0, 0, 0, 0, 1};
    for (const PixelType type : {PixelType::UInt8, PixelType::Int16, PixelType::Float64})
        for (const std::string& device : testDevices()) {
            const Image src = randomImage(geometry, type, 3, 2), dst = shrink(src, {2, 4, 5}, device);
            ASSERT_EQ(dst.geometry().size, Vec3i(20, 2, 1));
            EXPECT_EQ(dst.geometry().spacing, Vec3d(1, 8, 15));
            EXPECT_LT(cv::norm(dst.geometry().center() - geometry.center()), 1e-12);
            const Mat_<double> values = valuesMadeOn(device, dst), all = valuesOf(src);
            for (int k = 0; k < values.cols; ++k) {
                const int x = 2 * (k / 3 % 20) + 1, y = 4 * (k / 60 % 2) + 3, z = 3 * (k / 120) + 1;
                ASSERT_EQ(values(k), all(((z * 10 + y) * 41 + x) * 3 + k % 3)) << device;
            }
        }
}

TEST(Shrink, RefusesAFactorUnderOne) {
    EXPECT_CV_ERROR(shrink(randomImage(Geometry(Size(4, 4))), Vec3i(2, 0, 0)), "factor along y is 0");
}

} // namespace
} // namespace opencv_test
