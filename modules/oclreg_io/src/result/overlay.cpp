#include "opencv2/oclreg/resample.hpp"
#include "opencv2/oclreg_io/results.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

namespace cv::oclreg {

namespace {

constexpr int longestPlaneSide = 400, longestPictureSide = 800, margin = 8, captionHeight = 24;
constexpr double outside = -1e30;

/// One of the image's own axes, turned to point along a world axis.
struct Axis {
    Vec3d direction;
    double length = 0; ///< In millimetres.
};

/// The grid's axes that lie nearest to left, posterior and superior. Slices stay as they were acquired.
std::array<Axis, 3> anatomicalAxes(const Geometry& grid) {
    std::array<int, 3> order{0, 1, 2}, best = order;
    const auto fit = [&](const std::array<int, 3>& o) {
        return std::abs(grid.direction(0, o[0])) + std::abs(grid.direction(1, o[1])) +
               std::abs(grid.direction(2, o[2]));
    };
    while (std::next_permutation(order.begin(), order.begin() + grid.dims))
        best = fit(order) > fit(best) ? order : best;
    std::array<Axis, 3> axes;
    for (int world = 0; world < 3; ++world) {
        const Vec3d direction(grid.direction.col(best[world]).val);
        axes[world] = {direction[world] < 0 ? -direction : direction,
                       grid.size[best[world]] * grid.spacing[best[world]]};
    }
    return axes;
}

/// One slice of square pixels through the middle of `grid`.
Geometry planeOf(const Geometry& grid, const Axis& right, const Axis& down, double pixel) {
    Geometry plane = grid;
    plane.size = {std::max(cvRound(right.length / pixel), 1), std::max(cvRound(down.length / pixel), 1), 1};
    plane.spacing = {pixel, pixel, grid.dims == 3 ? pixel : 1};
    const Vec3d normal = grid.dims == 3 ? normalize(right.direction.cross(down.direction)) : Vec3d(0, 0, 1);
    for (int row = 0; row < 3; ++row) {
        plane.direction(row, 0) = right.direction[row];
        plane.direction(row, 1) = down.direction[row];
        plane.direction(row, 2) = normal[row];
    }
    plane.origin += grid.center() - plane.center();
    return plane;
}

/// In 3D: axial, coronal and sagittal, with the patient's left and back on the right, and the head at the top.
std::vector<Geometry> planesOf(const Geometry& grid) {
    const auto [left, back, head] = anatomicalAxes(grid);
    if (grid.dims == 2)
        return {planeOf(grid, left, back, std::max(left.length, back.length) / longestPictureSide)};
    const double pixel = std::max({left.length, back.length, head.length}) / longestPlaneSide;
    const Axis feet{-head.direction, head.length};
    return {planeOf(grid, left, back, pixel), planeOf(grid, left, feet, pixel), planeOf(grid, back, feet, pixel)};
}

/// The sum of the colours of the first frame. What lies outside the image, and NaN, are darker than any pixel.
Mat greyPlane(const Image& image, const Transform& transform, const Geometry& plane) {
    ResampleOptions options;
    options.outsideValue = outside;
    options.pixelType = PixelType::Float32;
    options.device = "cpu"; // A few planes are not worth a device's time to compile.
    const Image sampled = resample(image, transform, plane, options);
    const Mat pixels(static_cast<int>(plane.total()), image.channels(), CV_32F, sampled.mat().data);
    Mat grey = pixels.col(0).clone();
    if (image.channels() >= 3)
        grey = grey + pixels.col(1) + pixels.col(2);
    patchNaNs(grey, outside);
    return grey.reshape(1, plane.size[1]);
}

/// Maps all `planes` to bytes by one window, which the darkest value (background or padding) does not widen.
void toBytes(std::vector<Mat>& planes) {
    constexpr int sampleStep = 7;
    constexpr double tail = 0.005;
    std::vector<float> values;
    for (const Mat& plane : planes)
        for (size_t i = 0; i < plane.total(); i += sampleStep)
            if (const float value = plane.ptr<float>()[i]; std::abs(value) < -outside / 2)
                values.push_back(value);
    const float darkest = values.empty() ? 0 : *std::min_element(values.begin(), values.end());
    values.erase(std::remove(values.begin(), values.end(), darkest), values.end());
    const auto quantile = [&](double q) -> double {
        if (values.empty())
            return darkest + 1;
        const auto at = values.begin() + static_cast<ptrdiff_t>(q * static_cast<double>(values.size() - 1));
        std::nth_element(values.begin(), at, values.end());
        return *at;
    };
    const double high = quantile(1 - tail), low = quantile(tail);
    const double range = std::max(high - (high > low ? low : darkest), 1e-30); // A mask has just one other value.
    for (Mat& plane : planes)
        Mat(min(max(plane, high - range), high)).convertTo(plane, CV_8U, 255 / range, 255 - 255 * high / range);
}

void caption(Mat& picture, const std::string& text, Point corner, const Scalar& colour) {
    putText(picture, text, corner - Point(0, margin), FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, LINE_AA);
}

} // namespace

Mat drawOverlay(const Image& fixed, const Image& moving, const Transform& transform) {
    constexpr int narrowestPanel = 130, legendGap = 60;
    const std::vector<Geometry> planes = planesOf(fixed.geometry());
    std::vector<Mat> fixedViews, movingViews;
    Size block(margin, 0); // Of the planes, side by side.
    for (const Geometry& plane : planes) {
        fixedViews.push_back(greyPlane(fixed, Transform(), plane));
        movingViews.push_back(greyPlane(moving, Transform(), plane));
        movingViews.push_back(greyPlane(moving, transform, plane));
        block.width += std::max(plane.size[0], narrowestPanel) + margin;
        block.height = std::max(block.height, plane.size[1] + captionHeight + margin);
    }
    toBytes(fixedViews);
    toBytes(movingViews);

    const bool volume = planes.size() > 1;
    const Point afterOffset = volume ? Point(0, block.height) : Point(block.width, 0);
    Mat picture(block.height + afterOffset.y + captionHeight, block.width + afterOffset.x, CV_8UC3, Scalar::all(32));
    const std::array<std::string, 3> planeNames{", axial", ", coronal", ", sagittal"};
    for (const int after : {0, 1}) {
        Point corner = Point(margin, captionHeight) + after * afterOffset;
        for (size_t i = 0; i < planes.size(); ++i) {
            const Mat& view = fixedViews[i];
            Mat panel = picture(Rect(corner, view.size()));
            merge(std::vector<Mat>{view, movingViews[2 * i + after], view}, panel);
            caption(picture, (after == 1 ? "After" : "Before") + (volume ? planeNames.at(i) : ""), corner,
                    Scalar::all(230));
            corner.x += std::max(view.cols, narrowestPanel) + margin;
        }
    }
    caption(picture, "fixed", {margin, picture.rows}, {255, 90, 255});
    caption(picture, "moving", {margin + legendGap, picture.rows}, {0, 255, 0});
    return picture;
}

} // namespace cv::oclreg
