#include "scratch.hpp"

namespace opencv_test {
namespace {

Image smallVectors(const Geometry& grid) {
    Image vectors(grid, PixelType::Float32, grid.dims);
    RNG(3).fill(vectors.mat(Access::Overwrite).reshape(1), RNG::UNIFORM, -0.2, 0.2);
    return vectors;
}

Transform turn(int dims) {
    return Transform::similarity(dims, 1.02, {0, 0, 0.03}, {0.5, -0.25, 0}, {11, -8, 0});
}

void expectSameMapping(const Transform& actual, const Transform& expected, const Geometry& grid, double tolerance) {
    RNG random(4);
    for (int i = 0; i < 20; ++i) {
        Vec3d point = grid.center();
        for (int axis = 0; axis < grid.dims; ++axis)
            point[axis] += random.uniform(-1.0, 1.0);
        EXPECT_LE(cv::norm(actual.map(point) - expected.map(point)), tolerance);
    }
}

RegistrationResult resultOf(const Transform& transform, const Geometry& grid) {
    RegistrationResult result;
    result.fixed = randomImage(grid, PixelType::UInt8);
    result.moving = randomImage(grid, PixelType::Int16);
    result.transform = transform;
    return result;
}

TEST(TransformFiles, RoundTrip) {
    const Scratch scratch;
    const auto check = [&](const char* name, const Transform& transform, const Geometry& grid) {
        SCOPED_TRACE(name);
        writeTransform(scratch / name, transform);
        expectSameMapping(readTransform(scratch / name), transform, grid, 1e-5);
    };
    for (const int slices : {0, 7}) {
        const Geometry grid = obliqueGrid({9, 8, slices});
        const Transform field = Transform::field(smallVectors(grid));
        check("a.mat", Transform::compose({turn(grid.dims), turn(grid.dims)}), grid);
        check("a.nii.gz", field, grid);
        check("a.tfm", Transform::compose({field, turn(grid.dims), Transform::bspline(smallVectors(grid), 2)}), grid);
        EXPECT_CV_ERROR(writeTransform(scratch / "a.mat", field), "only an affine");
    }
    check("h.txt", Transform::homography({1, 0.1, 3, 0, 0.9, -2, 1e-3, 0, 1}), Geometry(Size(30, 30)));
}

TEST(TransformFiles, FaultsAreNamed) {
    const Scratch scratch;
    const auto read = [&](const char* name, const std::string& text) { readTransform(scratch.write(name, text)); };
    const std::string affine = "Transform: AffineTransform_double_2_2\nParameters: 1 0 0 1 ";
    EXPECT_CV_ERROR(read("a.tfm", affine + "5"), "FixedParameters");
    EXPECT_CV_ERROR(read("a.tfm", affine + "5\nFixedParameters: 0 0"), "has 5 values, but needs 6");
    EXPECT_CV_ERROR(read("a.tfm", affine + "5,5 2"), "'5,5' in line 2");
    EXPECT_CV_ERROR(read("a.tfm", "Transform: Odd_double_3_3"), "'Odd_double_3_3' is not supported");
    EXPECT_CV_ERROR(read("a.tfm", "Transform: BSplineTransform_double_2_2\nFixedParameters: 9e4 9e4 0 0 1 1"),
                    "has 0 values");
    EXPECT_CV_ERROR(read("a.txt", "1 0 0\n0 1 0\n"), "has 6 values, but needs 9");
    EXPECT_CV_ERROR(read("a.mat", "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n"), "FSL");
    writeTransform(scratch / "a.mat", turn(3));
    EXPECT_CV_ERROR(read("a.mat", scratch.read("a.mat").substr(0, 100)), "a.mat: the file is truncated");
}

TEST(TransformFiles, OtherProgramsFilesMapAsInItk) {
    TEST_DATA_OR_SKIP(folder, "formats");
    const Table table = readTable(folder + "/transforms.csv", {"file", "point_in", "point_out"});
    for (const Table::Row& row : table.rows) {
        std::vector<double> from = numbersIn(table, row, "point_in"), to = numbersIn(table, row, "point_out");
        from.resize(3);
        to.resize(3);
        const Vec3d mapped = readTransform(folder + "/" + row.cells[0]).map(Vec3d(from.data()));
        EXPECT_LE(cv::norm(mapped - Vec3d(to.data())), 1e-5) << row.cells[0];
    }
}

TEST(ResultFolders, HoldAnyChain) {
    const Geometry grid = obliqueGrid({12, 10, 8});
    const Transform field = Transform::field(smallVectors(grid)), spline = Transform::bspline(smallVectors(grid));
    for (const Transform& transform : {Transform(), field, Transform::compose({field, turn(3), spline, field, turn(3)}),
                                       Transform::sum({turn(3), turn(3)})}) {
        const Scratch scratch;
        saveResult(resultOf(transform, grid), scratch / "out");
        expectSameMapping(readTransform(scratch / "out"), transform, grid, 1e-4);
        EXPECT_TRUE(fs::exists(scratch / "out/linear.tfm"));
        Geometry fixed, moving;
        readResultGrids(scratch / "out", fixed, moving);
        EXPECT_TRUE(fixed.matches(grid, 1e-9));
    }
}

TEST(ResultFolders, WarpedLeavesAFormatThatCannotHoldIt) {
    const Scratch scratch;
    SaveOptions options;
    options.fixedPath = "fixed.jpg";
    saveResult(resultOf(turn(2), Geometry(Size(9, 7))), scratch / "out", options);
    EXPECT_EQ(nameOf(readImage(scratch / "out/warped.nii.gz").pixelType()), "int16");
}

/// A cube of 40 mm, bright only towards the left, the back and the head.
Image octantImage(const Matx33d& direction, const Vec3i& size) {
    Geometry grid(size);
    grid.direction = direction;
    grid.spacing = Vec3d(40.0 / size[0], 40.0 / size[1], 40.0 / size[2]);
    grid.origin = -grid.center();
    Image image(grid, PixelType::UInt8);
    uchar* values = image.mat(Access::Overwrite).data;
    for (int i = 0; i < static_cast<int>(grid.total()); ++i) {
        const int x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
        const Vec4d world = grid.indexToWorld() * Vec4d(x, y, z, 1);
        values[i] = world[0] > -4 && world[1] > -4 && world[2] > -4 ? 200 : 0;
    }
    return image;
}

TEST(Overlay, IsUprightAndToScaleHoweverTheVolumeIsStored) {
    const Image plain = octantImage(Matx33d::eye(), {40, 40, 40});
    const Image sagittal = octantImage({0, 0, -1, 1, 0, 0, 0, -1, 0}, {40, 20, 10});
    const Transform shift = Transform::translation(3, {0, 0, -50});
    const Mat expected = drawOverlay(plain, plain, shift), actual = drawOverlay(sagittal, plain, shift);
    ASSERT_EQ(actual.size(), expected.size());
    EXPECT_LT(cv::norm(actual, expected, NORM_L1) / static_cast<double>(actual.total() * 3), 5);

    // The middle column is coronal: the left and the head are up on the right.
    const auto at = [&](double x, double y) {
        return actual.at<Vec3b>(cvRound(y * actual.rows), cvRound(x * actual.cols));
    };
    EXPECT_GT(at(0.6, 0.1)[1], 200);
    EXPECT_EQ(at(0.4, 0.1), Vec3b(0, 0, 0));
    EXPECT_EQ(at(0.6, 0.4), Vec3b(0, 0, 0));
    EXPECT_EQ(at(0.6, 0.6), Vec3b(255, 0, 255)); // After: the moving image has gone.
}

} // namespace
} // namespace opencv_test
