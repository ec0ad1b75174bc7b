#include "transform/examples.hpp"

#include <opencv2/imgproc.hpp>
#include <set>

namespace opencv_test {
namespace {

using namespace examples;

class Resample : public testing::TestWithParam<std::string> {
protected:
    ResampleOptions with(Interpolation interpolation, int order = 3) const {
        ResampleOptions options;
        options.interpolation = interpolation;
        options.splineOrder = order;
        options.device = GetParam();
        return options;
    }

    /// The values of a 2D image at (x, 0), for x = start, start + step, ...
    static Mat1d along(const Mat& image, double start, double step, int count, const ResampleOptions& options) {
        Geometry grid(Size(count, 1));
        grid.origin[0] = start;
        grid.spacing[0] = step;
        return tableOf(resample(Image(image), Transform(), grid, options));
    }
};

double ramp(const Vec3d& point, int dims, int channel) {
    return (point - middle(dims)).dot(Vec3d(1, -2, 0.5 + channel));
}

TEST_P(Resample, LinearIsExactOnARampThroughEveryTransform) {
    for (const int dims : {2, 3}) {
        const auto value = [&](const Vec3d& point, int channel) { return ramp(point, dims, channel); };
        const Image src = imageOf(obliqueGrid(dims, {21, 17, 13}, 130, 0.7), PixelType::Float32, 1, value);
        const Geometry grid = obliqueGrid(dims, {19, 9, 5}, 30, 0.3);
        for (const Transform& transform : allTransforms(dims)) {
            const auto launches = launchCount();
            const Mat1d values = tableOf(resample(src, transform, grid, with(Interpolation::Linear)));
            EXPECT_EQ(GetParam() != "cpu", launchCount() > launches);
            const std::vector<Vec3d> mapped = transform.mapPoints(voxelsOf(grid));
            for (int k = 0; k < values.rows; ++k)
                ASSERT_NEAR(values(k), value(mapped[k], 0), 3e-4) << dims << "D, kind " << int(transform.kind());
        }
    }
}

TEST_P(Resample, FillsLongRowsOfOddLength) {
    for (const int dims : {2, 3}) {
        const auto value = [&](const Vec3d& point, int channel) { return ramp(point, dims, channel); };
        const Image src = imageOf(obliqueGrid(dims, {21, 17, 13}, 130, 0.7), PixelType::Float32, 1, value);
        const Geometry grid = obliqueGrid(dims, {139, 11, 5}, 30, 0.3);
        const Mat1d values = tableOf(resample(src, Transform(), grid, with(Interpolation::Linear)));
        EXPECT_LT(cv::norm(values, tableOf(imageOf(grid, PixelType::Float32, 1, value)), NORM_INF), 3e-4) << dims;
    }
}

TEST_P(Resample, SplineAlongTheGridAgreesWithItsField) {
    for (const int dims : {2, 3})
        for (const int nodes : {7, 60}) {
            // The nodes end within the grid, and in the second case several lie between two voxels.
            const Geometry grid = obliqueGrid(dims, {19, dims == 2 ? 45 : 6, 21}, 40, 0.3);
            const Geometry lattice = obliqueGrid(dims, {6, dims == 2 ? nodes : 5, nodes}, 43, 0.3);
            const Transform transform =
                Transform::compose({Transform::bspline(noise(lattice, PixelType::Float32, dims, -1, 1)), rigid(dims)});
            const Image src = noise(obliqueGrid(dims, {9, 9, 9}, 90, 0), PixelType::Float32, 1, 0, 1);
            const Transform flat =
                Transform::field(imageOf(grid, PixelType::Float64, dims, [&](const Vec3d& point, int axis) {
                    return (transform.map(point) - point)[axis];
                }));
            EXPECT_LT(cv::norm(tableOf(toField(transform, grid, GetParam())), tableOf(flat.vectors()), NORM_INF), 1e-4);
            EXPECT_LT(cv::norm(tableOf(resample(src, transform, grid, with(Interpolation::Linear))),
                               tableOf(resample(src, flat, grid, with(Interpolation::Linear))), NORM_INF),
                      1e-5);
        }
}

// At -0.5, 0.75 and 4.25, as SimpleITK gives them.
TEST_P(Resample, EdgesFollowItk) {
    const Mat1f row({1, 5}, {10, 20, 50, 30, 80});
    const std::vector<std::pair<ResampleOptions, Vec3d>> cases = {
        {with(Interpolation::Nearest), {10, 20, 80}},
        {with(Interpolation::Label), {10, 20, 80}},
        {with(Interpolation::Linear), {10, 17.5, 80}},
        {with(Interpolation::BSpline, 0), {10, 20, 80}},
        {with(Interpolation::BSpline, 1), {15, 17.5, 67.5}},
        {with(Interpolation::BSpline, 2), {11.6422, 14.5527, 74.3811}},
        {with(Interpolation::BSpline, 3), {11.0491, 13.9927, 73.3175}},
        {with(Interpolation::BSpline, 5), {10.1899, 13.0811, 73.9336}}};
    for (auto [options, expected] : cases) {
        options.outsideValue = -7;
        const Mat1d values = along(row, -0.75, 0.25, 22, options);
        EXPECT_LT(cv::norm(Vec3d(values(1), values(6), values(20)) - expected), 2e-4) << values.t();
        EXPECT_EQ(values(0), -7);
        EXPECT_EQ(values(21), -7);
    }
}

TEST_P(Resample, SplinesReproducePolynomialsOfTheirOrder) {
    const Geometry grid = obliqueGrid(3, {17, 4, 3}, 8, 0.3), source = obliqueGrid(3, {40, 41, 42}, 60, 0.1);
    for (const int order : {2, 3, 4, 5}) {
        const auto value = [&](const Vec3d& point, int channel) {
            return std::pow(ramp(point, 3, channel) / 15, order);
        };
        const Image src = imageOf(source, PixelType::Float32, order == 2 ? 2 : 1, value);
        const Image result = resample(src, Transform(), grid, with(Interpolation::BSpline, order));
        EXPECT_LT(
            cv::norm(tableOf(result), tableOf(imageOf(grid, PixelType::Float64, src.channels(), value)), NORM_INF),
            1e-4)
            << order;
    }
}

TEST_P(Resample, BordersAgreeWithOpenCV) {
    const Image src = noise(Geometry(Size(13, 7)), PixelType::Float32, 1, 0, 100);
    // Multiples of 1/32, which OpenCV 4 represents exactly.
    const Matx23d matrix(0.75, 0.25, -20.125, -0.375, 1.125, -7.0625);
    const Transform transform =
        Transform::affine(2, Matx33d(0.75, 0.25, 0, -0.375, 1.125, 0, 0, 0, 1), {-20.125, -7.0625, 0});
    for (const int border : {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101, BORDER_WRAP}) {
        ResampleOptions options = with(Interpolation::Linear);
        options.border = border;
        options.outsideValue = 33;
        Mat ours, theirs;
        resample(src.mat(), ours, transform, Geometry(Size(70, 40)), options);
        warpAffine(src.mat(), theirs, matrix, ours.size(), INTER_LINEAR | WARP_INVERSE_MAP, border, 33);
        EXPECT_LT(cv::norm(ours, theirs, NORM_INF), 1e-3) << border;
    }
}

TEST_P(Resample, WrappedSplineHasNoSeam) {
    const auto wave = [](const Vec3d& point, int) { return std::sin(point[0] * CV_2PI / 24); };
    ResampleOptions options = with(Interpolation::BSpline);
    options.border = BORDER_WRAP;
    const Mat1d values =
        along(imageOf(Geometry(Size(24, 2)), PixelType::Float32, 1, wave).mat(), -30, 0.37, 200, options);
    for (int k = 0; k < values.rows; ++k)
        ASSERT_NEAR(values(k), wave(Vec3d(-30 + 0.37 * k), 0), 1e-4);
}

TEST_P(Resample, InterpolatesEveryDepthAndChannelCount) {
    const Geometry source = obliqueGrid(2, {37, 11, 1}, 40, 0.1), grid = obliqueGrid(2, {35, 13, 1}, 50, 0.3);
    for (int depth = 0; depth < 8; ++depth)
        for (int channels = 1; channels <= 4; ++channels) {
            if (GetParam() != "cpu" && channels != depth % 4 + 1)
                continue;
            const Image src = noise(source, pixelTypeOf(depth), channels, -120, 120);
            const Mat1d values = tableOf(resample(src, rigid(2), grid, with(Interpolation::Linear)));
            for (int channel = 0; channel < channels; ++channel) {
                Mat plane;
                src.mat().convertTo(plane, CV_32F);
                extractChannel(plane.clone(), plane, channel);
                const Mat1d exact =
                    tableOf(resample(Image(plane, source), rigid(2), grid, with(Interpolation::Linear)));
                const double rounding = depth == CV_16F ? 0.032 : (depth < CV_32F ? 0.5 : 0);
                ASSERT_LE(cv::norm(values.col(channel), exact, NORM_INF), rounding + 1e-3) << src;
            }
        }
}

TEST_P(Resample, CopiesEveryBitOfEveryType) {
    const Geometry grid(Vec3i(19, 3, 2));
    for (const PixelType type : {PixelType::Int8, PixelType::Float16, PixelType::UInt32, PixelType::Int64})
        for (const Interpolation interpolation : {Interpolation::Nearest, Interpolation::Label}) {
            const Image src(grid, type, 3);
            const int pixel = 3 * static_cast<int>(sizeOf(type));
            Mat bytes(6, 19 * pixel, CV_8U, src.mat(Access::Overwrite).data);
            RNG(1).fill(bytes, RNG::UNIFORM, 0, 256);
            const Image result = resample(src, Transform::translation(3, {1.1, 0.1, -0.1}), grid, with(interpolation));
            const Mat moved(bytes.size(), CV_8U, result.mat().data);
            EXPECT_EQ(cv::norm(moved.colRange(0, 18 * pixel), bytes.colRange(pixel, 19 * pixel), NORM_INF), 0) << src;
            EXPECT_EQ(countNonZero(moved.colRange(18 * pixel, 19 * pixel)), 0) << src;
        }
}

TEST_P(Resample, WideIntegersRoundAndSaturate) {
    const Mat1f row({1, 8}, {-1e30f, -1e30f, 2.6f, 2.6f, 1e30f, 1e30f, NAN, NAN});
    const auto check = [&](PixelType type, auto zero) {
        using T = decltype(zero);
        ResampleOptions options = with(Interpolation::Linear);
        options.pixelType = type;
        const Image result =
            resample(Image(row), Transform::translation(2, {0.25, 0, 0}), Geometry(row.size()), options);
        const T* values = result.mat().ptr<T>();
        EXPECT_EQ(values[0], std::numeric_limits<T>::min());
        EXPECT_EQ(values[2], T{3});
        EXPECT_EQ(values[4], std::numeric_limits<T>::max());
        EXPECT_EQ(values[6], T{0});
    };
    check(PixelType::Int16, int16_t{});
    check(PixelType::Int32, int32_t{});
    check(PixelType::UInt32, uint32_t{});
    check(PixelType::Int64, int64_t{});
    check(PixelType::UInt64, uint64_t{});
}

TEST_P(Resample, LabelsStayLabels) {
    RNG random(3);
    const Geometry grid = obliqueGrid(3, {12, 11, 10}, 30, 0.2);
    const Image src = imageOf(grid, PixelType::Int32, 1, [&](const Vec3d&, int) { return random(2) ? 7 : 16777217; });
    for (const Interpolation interpolation : {Interpolation::Nearest, Interpolation::Label}) {
        ResampleOptions options = with(interpolation);
        options.outsideValue = 16777219;
        const Mat1d values = tableOf(resample(src, rigid(3), grid, options));
        EXPECT_EQ(std::set<double>(values.begin(), values.end()), std::set<double>({7, 16777217, 16777219}));
    }
}

TEST_P(Resample, LabelHasTheGreatestWeight) {
    const Geometry source = obliqueGrid(3, {9, 8, 7}, 40, 0.1), grid = obliqueGrid(3, {17, 9, 8}, 20, 0.4);
    const Image labels = noise(source, PixelType::UInt8, 1, -0.5, 3.5);
    const Mat1d chosen = tableOf(resample(labels, rigid(3), grid, with(Interpolation::Label)));
    std::vector<Mat1d> weights;
    for (int label = 0; label < 4; ++label) {
        Mat indicator;
        Mat(labels.mat() == label).convertTo(indicator, CV_32F, 1 / 255.0);
        weights.push_back(tableOf(resample(Image(indicator, source), rigid(3), grid, with(Interpolation::Linear))));
    }
    for (int k = 0; k < chosen.rows; ++k)
        for (const Mat1d& other : weights)
            ASSERT_GE(weights[cvRound(chosen(k))](k), other(k) - 1e-5);
}

TEST_P(Resample, CubicStepEdgeSaturates) {
    const Mat1b edge({1, 8}, {0, 0, 0, 0, 255, 255, 255, 255});
    const Mat1d values = along(edge, 2.5, 1, 3, with(Interpolation::BSpline));
    EXPECT_EQ(values(0), 0);
    EXPECT_NEAR(values(1), 127.5, 0.5);
    EXPECT_EQ(values(2), 255);
}

TEST_P(Resample, LongRowsAndSmallFractionsAreExact) {
    const Mat wide =
        imageOf(Geometry(Size(40000, 4)), PixelType::Float32, 1, [](const Vec3d& p, int) { return p[0]; }).mat();
    EXPECT_EQ(along(wide, 39000.5, 1, 1, with(Interpolation::Linear))(0), 39000.5);
    EXPECT_NEAR(along(Mat(wide * 1000), 0.01, 1, 1, with(Interpolation::Linear))(0), 10, 1e-4);
}

TEST_P(Resample, EveryVoxelOfAnAwkwardGridIsWritten) {
    for (const Geometry& grid : {Geometry(Size(531, 259)), Geometry(Size(1, 37)), Geometry(Size(300, 3)),
                                 Geometry(Vec3i(67, 45, 23)), Geometry(Vec3i(2, 1, 70))})
        for (const Interpolation interpolation : {Interpolation::Nearest, Interpolation::Linear}) {
            const Image src = noise(grid, PixelType::UInt8, 3, 1, 255);
            const Image result =
                resample(src, Transform::translation(grid.dims, Vec3d::all(1e-4)), grid, with(interpolation));
            EXPECT_EQ(cv::norm(result.mat(), src.mat(), NORM_INF), 0) << src;
        }
}

TEST_P(Resample, ManyChannelsAndAnotherPixelType) {
    const Geometry grid(Size(20, 5));
    const Image src =
        imageOf(grid, PixelType::UInt16, 6, [](const Vec3d& p, int channel) { return 10 * p[0] + channel; });
    for (const Interpolation interpolation : {Interpolation::Nearest, Interpolation::Linear}) {
        ResampleOptions options = with(interpolation);
        options.pixelType = PixelType::Float64;
        options.outsideValue = -1.5;
        const Mat1d values = tableOf(resample(src, Transform::translation(2, {1.25, 0, 0}), grid, options));
        for (int channel = 0; channel < 6; ++channel) {
            EXPECT_EQ(values(3, channel), (interpolation == Interpolation::Linear ? 42.5 : 40) + channel);
            EXPECT_EQ(values(19, channel), -1.5);
        }
    }
}

TEST_P(Resample, ThinSlabsMoveInEverySlice) {
    for (const int slices : {1, 3, 5})
        for (const Interpolation interpolation : {Interpolation::Linear, Interpolation::BSpline}) {
            const Geometry grid(Vec3i(64, 64, slices));
            const Image src =
                imageOf(grid, PixelType::Float32, 1, [](const Vec3d& p, int) { return p[0] + 100 * p[2]; });
            const Mat result = resample(src, Transform::translation(3, {2.5, 0, 0}), grid, with(interpolation)).mat();
            for (int z = 0; z < slices; ++z)
                EXPECT_NEAR(result.at<float>(z, 63, 30), 32.5 + 100 * z, 1e-3);
        }
}

TEST_P(Resample, UnitsOfLengthDoNotMatter) {
    const Mat pixels = noise(Geometry(Vec3i(9, 8, 7)), PixelType::Float32, 1, 0, 1).mat();
    const auto warped = [&](double unit) {
        Geometry grid(Vec3i(9, 8, 7));
        grid.spacing *= unit;
        const Transform transform = Transform::compose({Transform::field(noise(grid, PixelType::Float64, 3, 0, unit)),
                                                        Transform::euler(3, angles(3, 0.2), {}, grid.center())});
        return tableOf(resample(Image(pixels, grid), transform, grid, with(Interpolation::Linear)));
    };
    EXPECT_LT(cv::norm(warped(2), warped(0.0002), NORM_INF), 1e-5);
}

TEST_P(Resample, EveryFrameOfASeriesIsWarped) {
    const Geometry source = obliqueGrid(3, {7, 6, 5}, 30, 0.1), grid = obliqueGrid(3, {18, 9, 11}, 30, 0.3);
    const Image series(source, PixelType::Float32, 1, {FrameAxis{3, 2.5, 1}});
    RNG(5).fill(series.mat(Access::Overwrite), RNG::UNIFORM, 0, 1);
    for (const Interpolation interpolation : {Interpolation::Linear, Interpolation::BSpline}) {
        const Image result = resample(series, rigid(3), grid, with(interpolation));
        ASSERT_EQ(result.frames(), 3);
        EXPECT_EQ(result.frameAxes()[0].spacing, 2.5);
        for (int frame = 0; frame < 3; ++frame) {
            const Image single(Mat({5, 6, 7}, CV_32F, series.mat().ptr(frame)), source);
            const Mat expected = resample(single, rigid(3), grid, with(interpolation)).mat();
            EXPECT_LT(cv::norm(Mat({11, 9, 18}, CV_32F, result.mat().ptr(frame)), expected, NORM_INF), 1e-5);
        }
    }
}

TEST_P(Resample, WholeShiftsAreExactEvenBesideNaN) {
    const Mat1d row({1, 4}, {0.1, NAN, 1e-300, 16777217});
    const Mat1d values = along(row, 0, 1, 4, with(Interpolation::BSpline));
    EXPECT_EQ(std::memcmp(values.data, row.data, 4 * sizeof(double)), 0);
}

TEST_P(Resample, WildTransformsGiveTheOutsideValue) {
    const Geometry grid(Size(20, 3));
    const auto wild = [](const Vec3d& point, int) { return point[0] < 7 ? NAN : (point[0] < 14 ? 1e30 : -INFINITY); };
    const Transform transform = Transform::field(imageOf(grid, PixelType::Float32, 2, wild));
    for (const Interpolation interpolation : {Interpolation::Nearest, Interpolation::Linear, Interpolation::BSpline})
        EXPECT_EQ(countNonZero(
                      resample(noise(grid, PixelType::Float32, 1, 1, 2), transform, grid, with(interpolation)).mat()),
                  0);
}

INSTANTIATE_TEST_SUITE_P(Devices, Resample, testing::ValuesIn(testDevices()));

TEST(ResampleArrays, ViewsAndInPlace) {
    const Mat whole = noise(Geometry(Size(40, 30)), PixelType::Float32, 1, 0, 1).mat();
    const Rect part(3, 2, 30, 20);
    const Transform turn = Transform::euler(2, {0, 0, 0.3}, {}, {15, 10, 0});
    const Mat expected = resample(Image(whole(part).clone()), turn, Geometry(part.size())).mat();
    Mat changed = whole.clone(), continuous = whole(part).clone();
    resample(changed(part), changed(part), turn);
    resample(continuous, continuous, turn);
    EXPECT_EQ(cv::norm(changed(part), expected, NORM_INF), 0);
    EXPECT_EQ(cv::norm(continuous, expected, NORM_INF), 0);
    EXPECT_EQ(cv::norm(changed.row(0), whole.row(0), NORM_INF), 0);
}

TEST(ResampleArrays, AnyUMatMeansOpenCL) {
    SKIP_WITHOUT_OPENCL();
    const ContextScope scope(createContext());
    const Mat src = noise(Geometry(Size(40, 30)), PixelType::Float32, 1, 0, 1).mat();
    const Transform turn = Transform::euler(2, {0, 0, 0.3}, {}, {15, 10, 0});
    Mat expected, fromDevice;
    UMat onDevice, toDevice;
    src.copyTo(onDevice);
    const auto launches = launchCount();
    resample(src, expected, turn);
    EXPECT_EQ(launchCount(), launches);
    resample(src, toDevice, turn);
    resample(onDevice, fromDevice, turn);
    resample(onDevice, onDevice, turn);
    EXPECT_GE(launchCount(), launches + 3);
    for (const Mat& result : {toDevice.getMat(ACCESS_READ).clone(), fromDevice, onDevice.getMat(ACCESS_READ).clone()})
        EXPECT_LT(cv::norm(result, expected, NORM_INF), 1e-4);
}

TEST(ResampleArrays, BadInputIsNamed) {
    const Image src(Mat1f(4, 4, 0.0f));
    ResampleOptions order, border;
    order.splineOrder = 6;
    border.border = BORDER_TRANSPARENT;
    EXPECT_CV_ERROR(resample(Image(), Transform(), src.geometry()), "empty");
    EXPECT_CV_ERROR(resample(src, rigid(3), src.geometry()), "the transform is 3D, but the image is 2D");
    EXPECT_CV_ERROR(resample(src, Transform(), Geometry(Vec3i(2, 2, 2))), "the grid is 3D");
    EXPECT_CV_ERROR(resample(src, Transform(), src.geometry(), order), "from 0 to 5");
    EXPECT_CV_ERROR(resample(src, Transform(), src.geometry(), border), "border mode 5");
}

} // namespace
} // namespace opencv_test
