#include "registration/preparation.hpp"

#include "registration/intensity_range.hpp"
#include "registration/levels.hpp"
#include "registration/preparation.cl.hpp"
#include "transform/linear_map.hpp"

#include <algorithm>
#include <cfloat>

namespace cv::oclreg::detail {
namespace {

/// An image summed over its colours, with FLT_MAX where it does not count.
struct Grey {
    Scan scan;
    int colours = 1;
    bool holed = false;
    double low = 0, high = 0; ///< The mean colours that become 0 and 1.
};

void trimRange(const Engine& engine, Grey& grey, int samples) {
    const int total = static_cast<int>(grey.scan.geometry.total()) - 1;
    const int run = std::max(total / samples, 1), count = total / run;
    const Buffer picked = engine.allocate(2 * static_cast<size_t>(count));
    engine.map({programs::preparation, "pickPairs", grey.scan.dims()}, gridOfList(count), grey.scan.values, run,
               picked);
    const std::vector<float> planes = engine.download<float>(picked, 2 * static_cast<size_t>(count));
    std::vector<Vec2f> pairs;
    for (int k = 0; k < count; ++k)
        if (planes[k] < FLT_MAX)
            pairs.emplace_back(planes[k], planes[count + k] < FLT_MAX ? planes[count + k] : planes[k]);
    const Vec2d range = contrastRange(pairs, Vec2d(grey.low, grey.high) * grey.colours) / grey.colours;
    grey.low = range[0];
    grey.high = range[1];
}

/// The last of two or four channels is opacity.
int coloursOf(const Image& image) {
    return image.channels() == 2 || image.channels() == 4 ? image.channels() - 1 : image.channels();
}

Grey toGrey(const Engine& engine, const Image& image, const Image& mask) {
    const Geometry& geometry = image.geometry();
    const Geometry& maskGeometry = mask.empty() ? geometry : mask.geometry();
    Grey grey{{geometry, engine.allocate(geometry.total()), {}}};
    grey.colours = coloursOf(image);
    const std::vector<double> maxima = engine.maxima(
        {programs::preparation, "toGrey", geometry.dims}, gridOf(geometry), 3, engine.input(image), image.pixelType(),
        image.channels(), grey.colours, engine.input(mask), mask.pixelType(), mask.channels(), coloursOf(mask),
        gridOf(maskGeometry), toLinearMap(maskGeometry.worldToIndex() * geometry.indexToWorld()), grey.scan.values);
    grey.high = maxima[0] / grey.colours;
    grey.low = -maxima[1] / grey.colours;
    grey.holed = maxima[2] > 0;
    return grey;
}

Grey requireGrey(const Engine& engine, const Image& image, const Image& mask, const char* role) {
    Grey grey = toGrey(engine, image, mask);
    if (grey.high < grey.low && mask.empty())
        CV_Error_(Error::StsBadArg, ("the %s image has no finite value", role));
    if (grey.high < grey.low)
        CV_Error_(Error::StsBadArg, ("the %s mask is empty: it covers no finite voxel of the %s image", role, role));
    trimRange(engine, grey, 32768);
    return grey;
}

/// Push-pull interpolation: halve until one voxel is left, then let each size fill the holes of the next larger.
void fillHoles(const Engine& engine, const Scan& scan) {
    Scan coarse{scan.geometry, {}, {}};
    if (scan.geometry.total() > 1) {
        coarse = shrink(engine, scan, coarsened(scan.geometry, 2 * finestSpacing(scan.geometry), 1));
        fillHoles(engine, coarse);
    }
    engine.map({programs::preparation, "fillFromCoarser", scan.dims()}, scan.grid(), scan.values, scan.weights,
               coarse.values, coarse.grid(),
               toLinearMap(coarse.geometry.worldToIndex() * scan.geometry.indexToWorld()));
}

Scan normalise(const Engine& engine, const Grey& grey) {
    Scan scan = grey.scan;
    if (grey.holed)
        scan.weights = engine.allocate(scan.geometry.total());
    engine.map({programs::preparation, "normalise", scan.dims()}, scan.grid(), scan.values,
               static_cast<float>(grey.low * grey.colours),
               static_cast<float>(1 / ((grey.high - grey.low) * grey.colours)), scan.weights);
    if (grey.holed)
        fillHoles(engine, scan);
    return scan;
}

} // namespace

PreparedPair prepare(const Engine& engine, const Image& fixed, const Image& moving,
                     const RegistrationOptions& options) {
    Grey first = requireGrey(engine, fixed, options.fixedMask, "fixed");
    Grey second = requireGrey(engine, moving, options.movingMask, "moving");
    if (first.high == first.low || second.high == second.low)
        return {{},
                {},
                format("The %s image is constant in single precision, so there is nothing to align.",
                       first.high == first.low ? "fixed" : "moving")};
    if (options.metric == Metric::MeanSquares) {
        first.low = second.low = std::min(first.low, second.low);
        first.high = second.high = std::max(first.high, second.high);
    }
    return {normalise(engine, first), normalise(engine, second), {}};
}

std::optional<Scan> prepareAlone(const Engine& engine, const Image& image, const Image& mask) {
    Grey grey = toGrey(engine, image, mask);
    if (grey.high <= grey.low)
        return std::nullopt;
    const Vec2d whole(grey.low, grey.high);
    trimRange(engine, grey, 2048);
    // A few beads beyond the percentiles may be all the detail there is, but a hot pixel must not squeeze the rest.
    const double slack = 7 * (grey.high - grey.low);
    grey.low = std::max(whole[0], grey.low - slack);
    grey.high = std::min(whole[1], grey.high + slack);
    return normalise(engine, grey);
}

} // namespace cv::oclreg::detail
