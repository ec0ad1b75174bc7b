#include "scratch.hpp"

#include <array>
#include <cstring>

namespace opencv_test {
namespace {

void expectRoundTrip(const Image& image, const std::string& name, bool compress = false) {
    SCOPED_TRACE(name + ": " + image.toString());
    const Scratch scratch;
    writeImage(scratch / name, image, compress);
    const Image back = readImage(scratch / name);
    EXPECT_TRUE(back.geometry().matches(image.geometry()));
    EXPECT_EQ(nameOf(back.pixelType()), nameOf(image.pixelType()));
    EXPECT_EQ(back.channels(), image.channels());
    ASSERT_EQ(back.frameAxes().size(), image.frameAxes().size());
    for (size_t axis = 0; axis < image.frameAxes().size(); ++axis) {
        EXPECT_EQ(back.frameAxes()[axis].spacing, image.frameAxes()[axis].spacing);
        EXPECT_EQ(back.frameAxes()[axis].origin, image.frameAxes()[axis].origin);
    }
    EXPECT_TRUE(bytesOf(back) == bytesOf(image));
}

/// `bytes` with a value put in at `offset`.
template <typename Value>
std::string patched(std::string bytes, size_t offset, Value value) {
    bytes.replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
    return bytes;
}

TEST(ImageFiles, RoundTripKeepsValuesTypeAndGeometry) {
    for (const char* name :
         {"a.nii", "a.nii.gz", "a.hdr", "a.img.gz", "A.HDR", "a.mha", "é b.mhd", "a.nrrd", "é b.nhdr", "a.tif"})
        for (int type = 0; type <= static_cast<int>(PixelType::UInt64); ++type)
            for (const int channels : {1, 2, 3})
                for (const int slices : {0, 1, 4})
                    if (static_cast<PixelType>(type) != PixelType::Float16)
                        expectRoundTrip(
                            randomImage(obliqueGrid({7, 5, slices}), static_cast<PixelType>(type), channels), name,
                            slices == 1);
}

TEST(ImageFiles, RoundTripKeepsFramesShearAndLongAxes) {
    Geometry sheared = obliqueGrid({4, 5, 6});
    sheared.direction = Matx33d(1, 0, 0.6, 0, -1, 0, 0, 0, 0.8);
    for (const char* name : {"a.nii.gz", "a.hdr", "a.mha", "a.nrrd"}) {
        expectRoundTrip(randomImage(obliqueGrid({4, 5, 6}), PixelType::Int16, 1, {{3, 2.5, 10}, {2, 4, 0}}), name);
        expectRoundTrip(randomImage(obliqueGrid({4, 5, 6}), PixelType::Float32, 3, {{3, 2.5, 10}}), name);
        expectRoundTrip(randomImage(sheared, PixelType::UInt8), name);
        expectRoundTrip(randomImage(Geometry(Size(100000, 4)), PixelType::Float32, 2), name);
    }
}

TEST(ImageFiles, LongStreamsAreJoinedFromParts) {
    const Image image = randomImage(obliqueGrid({512, 512, 17}), PixelType::UInt8);
    Mat pixels = image.mat(Access::ReadWrite);
    Mat(pixels, std::vector<Range>{{3, 12}, Range::all(), Range::all()}) /= 60;
    for (const char* name : {"a.mha", "a.nrrd", "a.tif"})
        expectRoundTrip(image, name, true);
}

/// Runs of `values` values, of which low ones are far more common. Half of the runs are copied from the row above.
Image randomRuns(RNG& rng, PixelType type, int longestRun, int values) {
    Image image = randomImage(Geometry(Size(rng.uniform(1, 700), rng.uniform(1, 150))), type);
    const Mat pixels = image.mat(Access::ReadWrite), palette = pixels.clone();
    const size_t size = pixels.elemSize(), count = pixels.total(), row = pixels.cols;
    for (size_t at = 0; at < count;) {
        const size_t value = static_cast<size_t>(values * std::pow(rng.uniform(0.0, 1.0), 6)) % count;
        const bool copied = at >= row && rng.uniform(0, 2) == 0;
        for (const size_t end = std::min(count, at + 1 + rng.uniform(0, longestRun)); at < end; ++at)
            std::memcpy(pixels.data + at * size, copied ? pixels.data + (at - row) * size : palette.data + value * size,
                        size);
    }
    return image;
}

TEST(ImageFiles, RunsOfAnyLengthSurviveCompression) {
    RNG rng(3);
    for (const PixelType type : {PixelType::UInt8, PixelType::Int16, PixelType::Float32, PixelType::UInt64})
        for (const int longestRun : {12, 60, 700, 100000})
            for (const int values : {1, 2, 3000})
                expectRoundTrip(randomRuns(rng, type, longestRun, values), values == 2 ? "a.mha" : "a.nii.gz", true);
}

TEST(ImageFiles, HalfFloatsAreWrittenAsFloats) {
    const Scratch scratch;
    Mat half;
    Mat(3, 4, CV_32F, Scalar(1.5)).convertTo(half, CV_16F);
    writeImage(scratch / "a.nii", Image(half));
    EXPECT_EQ(readImage(scratch / "a.nii").mat().at<float>(2, 3), 1.5F);
}

TEST(ImageFiles, Photographs) {
    const Geometry grid(Size(37, 21));
    for (int channels = 1; channels <= 4; ++channels)
        for (const PixelType type : {PixelType::UInt8, PixelType::UInt16})
            expectRoundTrip(randomImage(grid, type, channels), "a.png");

    const Scratch scratch;
    const Mat orange(21, 37, CV_8UC3, Scalar(250, 120, 10));
    writeImage(scratch / "a.jpg", Image(orange));
    EXPECT_LE(cv::norm(readImage(scratch.write("misnamed.png", scratch.read("a.jpg"))).mat(), orange, NORM_INF), 2);
    EXPECT_CV_ERROR(writeImage(scratch / "a.png", randomImage(grid, PixelType::Float32)), "cannot hold float32");
    EXPECT_CV_ERROR(writeImage(scratch / "a.png", randomImage(obliqueGrid({2, 2, 2}), PixelType::UInt8)),
                    "one 2D image");
}

TEST(ImageFiles, BigEndianMetaImageWithWindowsLineEnds) {
    const Scratch scratch;
    scratch.write("b.raw", std::string("skip\x01\x02\xFF\xFE", 8));
    const Image image = readImage(scratch.write("b.mhd", "NDims = 2\r\nDimSize = 2 1\r\nElementSize = 2 3\r\n"
                                                         "ElementByteOrderMSB = True\r\nHeaderSize = -1\r\n"
                                                         "ElementType = MET_SHORT\r\nElementDataFile = b.raw"));
    EXPECT_EQ(image.mat().at<short>(0), 258);
    EXPECT_EQ(image.mat().at<short>(1), -2);
    EXPECT_EQ(image.geometry().spacing[1], 3);
}

TEST(ImageFiles, TruncatedFilesAreNamed) {
    const Scratch scratch;
    for (const std::string name : {"a.nii", "a.nii.gz", "a.mha", "a.nrrd", "a.tif", "a.png", "a.jpg"}) {
        writeImage(scratch / name, randomImage(Geometry(Size(900, 700)), PixelType::UInt8), true);
        const std::string whole = scratch.read(name);
        EXPECT_CV_ERROR(readImage(scratch.write(name, whole.substr(0, whole.size() / 2))), "truncated");
        for (const size_t kept : {size_t{0}, size_t{5}, size_t{100}, whole.size() - 20})
            EXPECT_CV_ERROR(readImage(scratch.write(name, whole.substr(0, kept))), name);
    }
}

TEST(ImageFiles, ContradictoryHeadersAreNamed) {
    const Scratch scratch;
    writeImage(scratch / "a.nii", randomImage(obliqueGrid({4, 5, 6}), PixelType::Int16));
    const std::string good = scratch.read("a.nii");
    const auto read = [&](const std::string& bytes) { return readImage(scratch.write("a.nii", bytes)); };
    constexpr size_t dim = 40, datatype = 70;
    EXPECT_CV_ERROR(read(patched(good, dim + 2, std::array<short, 3>{30000, 30000, 30000})), "truncated");
    EXPECT_CV_ERROR(read(patched<short>(good, dim + 4, -5)), "size -5");
    EXPECT_CV_ERROR(read(patched<short>(good, dim, 9)), "9 dimensions");
    EXPECT_CV_ERROR(read(patched<short>(good, datatype, 32)), "COMPLEX64");
    EXPECT_CV_ERROR(read("<html>Not found</html>"), "NIfTI header");
    EXPECT_CV_ERROR(readImage(scratch / "none.nii"), "none.nii: cannot be read");
    EXPECT_CV_ERROR(readImage(scratch.write("a.xyz", "1")), "supported image format");

    writeImage(scratch / "a.jpg", randomImage(Geometry(Size(8, 8)), PixelType::UInt8));
    const std::string jpeg = scratch.read("a.jpg");
    EXPECT_CV_ERROR(readImage(scratch.write("a.jpg", patched(jpeg, jpeg.find("\xFF\xC0") + 5, 0xF0F0F0F0))),
                    "cannot hold the 61680 x 61680 pixels");

    const std::string header = "NDims = 2\nElementType = MET_UCHAR\nDimSize = 2 ";
    EXPECT_CV_ERROR(readImage(scratch.write("a.mhd", header + "2\nElementDataFile = gone.raw\n")), "gone.raw");
    EXPECT_CV_ERROR(readImage(scratch.write("a.mha", header + "2 2\nElementDataFile = LOCAL\n12345678")), "NDims is 2");
}

TEST(ImageFiles, AFailedWriteLeavesTheOldFile) {
    const Scratch scratch;
    scratch.write("a.img", "old");
    fs::create_directory(scratch / "a.hdr");
    EXPECT_CV_ERROR(writeImage(scratch / "a.img", randomImage(Geometry(Size(4, 4)), PixelType::UInt8)), "regular file");
    EXPECT_EQ(scratch.read("a.img"), "old");
    EXPECT_EQ(scratch.countFiles(), 2);
}

TEST(ImageFiles, InputsAreProtected) {
    const Scratch scratch;
    const Image image = randomImage(Geometry(Size(4, 4)), PixelType::UInt8);
    for (const char* name : {"a.nii", "b.hdr", "c.mhd", "e.nhdr"})
        writeImage(scratch / name, image);
    fs::create_symlink(scratch / "a.nii", scratch / "link.nii");
    fs::rename(scratch / "c.mhd", scratch / "d.mhd");
    const std::vector<String> inputs{scratch / "a.nii", scratch / "b.hdr", scratch / "d.mhd", scratch / "e.nhdr"};
    for (const char* output : {"./a.nii", "link.nii", "b.img", "c.mhd", "e.mhd"})
        EXPECT_CV_ERROR(checkOutput(scratch / output, inputs), "would overwrite the input");
    EXPECT_NO_THROW(checkOutput(scratch / "a.nii.gz", inputs));
    EXPECT_CV_ERROR(checkOutput(scratch / "absent/a.nii", inputs), "folder");
}

TEST(ImageFiles, OtherProgramsFilesReadAsInItk) {
    TEST_DATA_OR_SKIP(folder, "formats");
    const Table table = readTable(folder + "/images.csv", {"file", "size"});
    for (const Table::Row& row : table.rows) {
        SCOPED_TRACE(row.cells[0]);
        const std::vector<double> size = numbersIn(table, row, "size");
        if (size.empty()) // ITK refuses it.
            continue;
        if (numbersIn(table, row, "components")[0] > CV_CN_MAX) {
            EXPECT_CV_ERROR(readImage(folder + "/" + row.cells[0]), "channels");
            continue;
        }
        const Image image = readImage(folder + "/" + row.cells[0]);
        const Geometry& grid = image.geometry();
        ASSERT_EQ(grid.dims + image.frameAxes().size(), size.size());
        EXPECT_EQ(image.channels(), numbersIn(table, row, "components")[0]);
        for (int axis = 0; axis < grid.dims; ++axis) {
            EXPECT_EQ(grid.size[axis], size[axis]);
            EXPECT_NEAR(grid.spacing[axis], numbersIn(table, row, "spacing")[axis], 1e-6);
            EXPECT_NEAR(grid.origin[axis], numbersIn(table, row, "origin_lps")[axis], 1e-5);
            for (int r = 0; r < grid.dims; ++r)
                EXPECT_NEAR(grid.direction(r, axis),
                            numbersIn(table, row, "direction_row_major")[r * size.size() + axis], 1e-6);
        }
        for (size_t axis = 3; axis < size.size(); ++axis)
            EXPECT_NEAR(image.frameAxes()[axis - 3].spacing, numbersIn(table, row, "spacing")[axis], 1e-6);
        if (image.pixelType() == PixelType::Int64)
            continue;
        Mat values;
        image.mat().reshape(1).convertTo(values, CV_32F);
        patchNaNs(values); // ITK turns NaN into 0.
        const double expected = numbersIn(table, row, "mean")[0];
        EXPECT_NEAR(cv::mean(values)[0], expected, 1e-5 * (1 + std::abs(expected)));
    }
}

} // namespace
} // namespace opencv_test
