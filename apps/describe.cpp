#include "describe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace cv::oclreg::app {

namespace {

void printValues(const char* label, const double* values, int count) {
    std::printf("%-11s", label);
    for (int i = 0; i < count; ++i)
        std::printf("%s%.9g", i > 0 ? " " : "", values[i] + 0.0); // Adding 0 drops the sign of -0.
    std::printf("\n");
}

/// The sides of the patient towards which the axes point most, such as RAS.
std::string axisLetters(const Geometry& grid) {
    std::string letters;
    for (int axis = 0; axis < grid.dims; ++axis) {
        const Matx31d along = grid.direction.col(axis);
        const auto* largest =
            std::max_element(along.val, along.val + 3, [](double a, double b) { return a * a < b * b; });
        letters += (*largest > 0 ? "LPS" : "RAI")[largest - along.val];
    }
    return letters;
}

template <typename Value>
void printStatistics(const Mat& pixels) {
    const auto* values = reinterpret_cast<const Value*>(pixels.data);
    const size_t count = pixels.total() * pixels.channels();
    size_t finite = 0;
    double low = INFINITY, high = -INFINITY, sum = 0;
    for (size_t i = 0; i < count; ++i)
        if (const auto value = static_cast<double>(values[i]); std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
            sum += value;
            ++finite;
        }
    if (finite > 0)
        std::printf("minimum    %.10g\nmaximum    %.10g\nmean       %.10g\n", low, high,
                    sum / static_cast<double>(finite));
    if (finite < count)
        std::printf("not finite %zu\n", count - finite);
}

} // namespace

void printImage(const Image& image) {
    const Geometry& grid = image.geometry();
    std::printf("type       %s\nchannels   %d\n", nameOf(image.pixelType()).c_str(), image.channels());
    printValues("size", Vec3d(grid.size).val, grid.dims);
    printValues("spacing", grid.spacing.val, grid.dims);
    printValues("origin", grid.origin.val, grid.dims);
    std::vector<double> direction;
    for (int row = 0; row < grid.dims; ++row)
        direction.insert(direction.end(), &grid.direction(row, 0), &grid.direction(row, 0) + grid.dims);
    printValues("direction", direction.data(), grid.dims * grid.dims);
    constexpr double rounding = 1e-4;
    const bool sheared = norm(grid.direction.t() * grid.direction - Matx33d::eye(), NORM_INF) > rounding;
    if (grid.dims == 3)
        std::printf("axes       %s%s\n", axisLetters(grid).c_str(), sheared ? ", sheared" : "");
    for (const FrameAxis& axis : image.frameAxes())
        std::printf("frames     %d, from %.9g in steps of %.9g\n", axis.size, axis.origin, axis.spacing);

    // In the order of PixelType. Half floats are widened first.
    constexpr std::array<void (*)(const Mat&), 11> printers{
        printStatistics<uint8_t>,  printStatistics<int8_t>,  printStatistics<uint16_t>, printStatistics<int16_t>,
        printStatistics<int32_t>,  printStatistics<float>,   printStatistics<double>,   printStatistics<float>,
        printStatistics<uint32_t>, printStatistics<int64_t>, printStatistics<uint64_t>};
    Mat pixels = image.mat();
    if (image.pixelType() == PixelType::Float16)
        pixels.convertTo(pixels, CV_32F);
    printers.at(static_cast<size_t>(image.pixelType()))(pixels);
}

void printTransform(const Transform& transform) {
    using Kind = Transform::Kind;
    const int dims = transform.dims();
    switch (transform.kind()) {
    case Kind::Composition:
    case Kind::Sum:
        std::printf("%-11s%zu transforms\n", transform.kind() == Kind::Sum ? "sum" : "chain", transform.parts().size());
        for (const Transform& part : transform.parts()) {
            std::printf("\n");
            printTransform(part);
        }
        break;
    case Kind::BSpline:
    case Kind::Field:
        std::printf("transform  %dD %s\n", dims, transform.kind() == Kind::Field ? "displacement field" : "B-spline");
        printImage(transform.vectors());
        break;
    case Kind::Affine:
    case Kind::Homography:
        std::printf("transform  %dD %s\n", dims, transform.kind() == Kind::Affine ? "affine" : "homography");
        for (int row = 0; row <= dims; ++row) {
            const Matx14d all = transform.matrix().row(row == dims ? 3 : row);
            printValues(row == 0 ? "matrix" : "", Vec4d(all(0), all(1), all(dims == 3 ? 2 : 3), all(3)).val, dims + 1);
        }
        break;
    default: std::printf("transform  %dD thin-plate spline\n", dims);
    }
}

} // namespace cv::oclreg::app
