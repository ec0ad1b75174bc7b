// Resampling in tiles: under a memory budget, and beyond what 32 bits address.
#include "size/fixture.hpp"
#include "transform/examples.hpp"

namespace opencv_test {
namespace {

using namespace examples;

class Tiles : public testing::TestWithParam<std::string> {
protected:
    ResampleOptions with(Interpolation interpolation, int border = BORDER_CUTOFF) const {
        ResampleOptions options;
        options.interpolation = interpolation;
        options.border = border;
        options.outsideValue = 7;
        options.device = GetParam();
        return options;
    }

    /// The greatest difference between the result in one piece and under the budget, which must hold.
    double changeUnder(size_t budget, const Image& src, const Transform& transform, const Geometry& grid,
                       ResampleOptions options) const {
        const Image whole = resample(src, transform, grid, options);
        whole.mat(Access::ReadWrite);
        src.mat(Access::ReadWrite); // Frees the copy on the device.
        EXPECT_GT(whole.mat().total() * whole.mat().elemSize() + src.mat().total() * src.mat().elemSize(), budget);
        options.memoryBudget = budget;
        Image tiled;
        EXPECT_LE(deviceBytesOf(GetParam(), [&] { tiled = resample(src, transform, grid, options); }), budget);
        return cv::norm(tiled.mat(), whole.mat(), NORM_INF);
    }
};

TEST_P(Tiles, GiveTheSameBitsThroughAnyTransform) {
    for (const int dims : {2, 3}) {
        const Vec3i size = dims == 2 ? Vec3i(301, 277, 1) : Vec3i(53, 47, 43);
        const Image src = noise(obliqueGrid(dims, size, 50, 0.7), PixelType::Float32, 1, 0, 100);
        const Geometry grid = obliqueGrid(dims, size, 60, 0);
        for (const Transform& transform : {rigid(dims), spline(dims, 3), field(dims)})
            EXPECT_EQ(changeUnder(200000, src, transform, grid, with(Interpolation::Linear)), 0)
                << dims << "D, kind " << static_cast<int>(transform.kind());
    }
}

// On the CPU, a whole image takes a kernel of its own for this, and tiles take the general one.
TEST_P(Tiles, GiveTheSameBitsAtANewSpacing) {
    std::vector<std::pair<PixelType, int>> layouts = {{PixelType::Float32, 1}};
    if (GetParam() == "cpu")
        layouts.insert(layouts.end(), {{PixelType::UInt8, 1},
                                       {PixelType::UInt8, 3},
                                       {PixelType::UInt16, 1},
                                       {PixelType::Int16, 1},
                                       {PixelType::Int16, 4},
                                       {PixelType::Float32, 2}});
    RNG random(5);
    for (const int dims : {2, 3})
        for (const auto& [type, channels] : layouts) {
            const Vec3i size = dims == 2 ? Vec3i(701, 277, 1) : Vec3i(93, 47, 43);
            const Image src = noise(obliqueGrid(dims, size, 50, 0.7), type, channels, 0, 100);
            Geometry grid = src.geometry();
            for (int axis = 0; axis < dims; ++axis)
                grid.spacing[axis] *= random.uniform(0.4, 2.2);
            grid.direction = grid.direction * Matx33d::diag({1, channels == 1 ? 1.0 : -1.0, 1});
            grid.origin += src.geometry().center() - grid.center();
            EXPECT_EQ(changeUnder(300000, src, Transform(), grid, with(Interpolation::Linear)), 0)
                << dims << "D, " << channels << " x " << nameOf(type);
        }
}

TEST_P(Tiles, ReadOnlyTheirPartOfADenseField) {
    for (const int dims : {2, 3}) {
        const Vec3i size = dims == 2 ? Vec3i(301, 277, 1) : Vec3i(53, 47, 43);
        const Image src = noise(obliqueGrid(dims, size, 50, 0.7), PixelType::Float32, 1, 0, 100);
        const Geometry grid = obliqueGrid(dims, size, 60, 0);
        for (const Geometry& nodes : {grid, obliqueGrid(dims, size, 45, 0.4)}) {
            const Transform dense = Transform::field(noise(nodes, PixelType::Float32, dims, -1, 1));
            const Transform chain = Transform::compose({dense, rigid(dims)});
            EXPECT_EQ(changeUnder(400000, src, chain, grid, with(Interpolation::Linear)), 0) << dims;
        }
    }
}

TEST_P(Tiles, KeepBordersAndInterpolators) {
    const Image src = noise(obliqueGrid(2, {301, 277, 1}, 30, 0.7), PixelType::Int16, 3, 0, 9);
    const Geometry grid = obliqueGrid(2, {290, 310, 1}, 70, 0.2);
    for (const int border : {BORDER_CONSTANT, BORDER_REFLECT, BORDER_WRAP})
        EXPECT_EQ(changeUnder(150000, src, rigid(2), grid, with(Interpolation::Linear, border)), 0) << border;
    EXPECT_EQ(changeUnder(150000, src, rigid(2), grid, with(Interpolation::Nearest, BORDER_REPLICATE)), 0);
    EXPECT_EQ(changeUnder(150000, src, rigid(2), grid, with(Interpolation::Label)), 0);
    for (const int border : {BORDER_CUTOFF, int{BORDER_WRAP}}) {
        ResampleOptions cubic = with(Interpolation::BSpline, border);
        cubic.pixelType = PixelType::Float32;
        EXPECT_LT(changeUnder(500000, src, rigid(2), grid, cubic), 1e-4) << border;
    }
}

TEST_P(Tiles, OneBoxReadsOnlyWhatItNeeds) {
    const Image src = noise(obliqueGrid(2, {301, 277, 1}, 50, 0.7), PixelType::Float32, 1, 0, 100);
    const Image outline(src.geometry(), src.pixelType());
    const Geometry grid = obliqueGrid(2, {290, 310, 1}, 60, 0);
    const auto rectOf = [](const Box& box) { return Rect(box.first[0], box.first[1], box.size[0], box.size[1]); };
    double voxelsRead = 0;
    const BoxReader read = [&](const Box& box) {
        voxelsRead += box.total();
        return Image(src.mat()(rectOf(box)));
    };
    const Box box{{120, 150, 0}, {41, 30, 1}};
    for (const Transform& transform : {rigid(2), spline(2, 3), field(2)})
        for (const Interpolation interpolation : {Interpolation::Linear, Interpolation::BSpline}) {
            voxelsRead = 0;
            const Mat part = resampleBox(outline, read, transform, grid, box, with(interpolation)).mat();
            const Mat whole = resample(src, transform, grid, with(interpolation)).mat();
            EXPECT_LE(cv::norm(part, whole(rectOf(box)), NORM_INF), interpolation == Interpolation::Linear ? 0 : 2e-4);
            EXPECT_GE(voxelsRead, box.total());
            EXPECT_LT(voxelsRead, 0.25 * static_cast<double>(src.geometry().total()));
        }
    const ResampleOptions options = with(Interpolation::Linear);
    EXPECT_CV_ERROR(resampleBox(outline, read, rigid(2), grid, {{280, 0, 0}, {11, 1, 1}}, options), "along x");
    const BoxReader careless = [&](const Box&) { return Image(src); };
    EXPECT_CV_ERROR(resampleBox(outline, careless, rigid(2), grid, box, options), "the reader gave");
}

TEST_P(Tiles, TakeASeriesSomeFramesAtATime) {
    const Geometry grid = obliqueGrid(2, {40, 30, 1}, 50, 0.7);
    const Image series(grid, PixelType::Float32, 1, {{37}});
    randu(series.mat(Access::Overwrite), 0, 100);
    EXPECT_EQ(changeUnder(120000, series, rigid(2), grid, with(Interpolation::Linear)), 0);
}

TEST_P(Tiles, WorkInPlaceOnAMatrix) {
    Mat1f values(300, 200), expected;
    randu(values, 0, 100);
    const Transform shift = Transform::translation(2, {10.25, -30.5, 0});
    ResampleOptions options = with(Interpolation::Linear);
    resample(values, expected, shift, Geometry(), options);
    options.memoryBudget = 150000;
    resample(values, values, shift, Geometry(), options);
    EXPECT_EQ(cv::norm(values, expected, NORM_INF), 0);
}

TEST_P(Tiles, TooSmallABudgetIsRefusedWithTheNeed) {
    ResampleOptions options = with(Interpolation::Linear);
    options.memoryBudget = 100;
    const Image src(Mat1f(100, 100, 1.F));
    EXPECT_CV_ERROR(resample(src, Transform(), src.geometry(), options), "resampling needs at least");
}

// Only the pages that are touched take memory.
TEST_P(Tiles, ReadTheLastSliceOfASourceBeyond32Bits) {
    const Vec3i size(1100, 1000, 2000);
    const Image src(Geometry(size), PixelType::UInt8);
    Mat values = src.mat(Access::Overwrite);
    for (int z = size[2] - 8; z < size[2]; ++z)
        Mat1b(size[1], size[0], values.ptr(z)) = 20 * (z - size[2] + 8);
    Geometry grid(Vec3i(50, 40, 5));
    grid.origin = {1050, 960, size[2] - 3.0};
    grid.spacing[2] = 0.5;
    const Mat result = resample(src, Transform(), grid, with(Interpolation::Linear)).mat();
    for (int z = 0; z < grid.size[2]; ++z)
        EXPECT_EQ(result.at<uchar>(z, 39, 49), 100 + 10 * z);
    EXPECT_EQ(src.mat().data, values.data);
}

INSTANTIATE_TEST_SUITE_P(Devices, Tiles, testing::ValuesIn(testDevices()));

TEST(TilesOnCpu, WriteTheLastSliceOfAResultBeyond32Bits) {
    const Image src(Mat(std::vector<int>{2, 2, 2}, CV_8U, Scalar(200)));
    Geometry grid(Vec3i(1100, 1000, 2000));
    grid.origin = {-1098, -998, -1998};
    ResampleOptions options;
    options.outsideValue = 7;
    const Mat result = resample(src, Transform(), grid, options).mat();
    for (const int z : {0, 1000, 1997, 1998, 1999}) {
        const Mat1b slice(1000, 1100, const_cast<uchar*>(result.ptr(z)));
        EXPECT_EQ(cv::sum(slice)[0], 7.0 * 1100 * 1000 + (z < 1998 ? 0 : 4 * 193)) << z;
        EXPECT_EQ(slice(999, 1099), z < 1998 ? 7 : 200);
    }
}

} // namespace
} // namespace opencv_test
