#include "registration/memory.hpp"

#include "registration/levels.hpp"
#include "resample/resampler.hpp"
#include "transform/kernel_chain.hpp"

namespace cv::oclreg::detail {
namespace {

/// Halving stops before either image has fewer voxels along its longest side.
constexpr int FEWEST_VOXELS = 32;
/// Sampled points, poses and partial sums, which do not grow with the images.
constexpr double FIXED_BYTES = 16 << 20;
/// The discrete search holds the cost of some hundred shifts for each voxel of the small levels.
constexpr double SEARCH_BYTES_A_VOXEL = 1400, MOST_SEARCH_BYTES = 140e6;
/// By default, a larger finest level does without MIND.
constexpr double MOST_DESCRIBED_VOXELS = 3e6;

double voxelsOf(const Image& image) {
    return image.empty() ? 0 : static_cast<double>(image.geometry().total());
}

void addPixels(Footprint& sum, const Image& image) {
    sum.add(voxelsOf(image) * image.channels(), sizeOf(image.pixelType()));
}

void addPlanes(Footprint& sum, const Image& image, double planes) {
    sum.add(voxelsOf(image), sizeof(float));
    sum.bytes += (planes - 1) * voxelsOf(image) * sizeof(float);
}

/// The pixels; their grey plane, a blurred copy and the pyramid; and as much again for weights, if there may be holes.
void addScan(Footprint& sum, const Image& image, const Image& mask) {
    const PixelType type = image.pixelType();
    const bool mayHaveNaN = type == PixelType::Float16 || type == PixelType::Float32 || type == PixelType::Float64;
    addPixels(sum, image);
    addPixels(sum, mask);
    addPlanes(sum, image, (image.geometry().dims == 2 ? 2.7 : 2.3) * (mayHaveNaN || !mask.empty() ? 2 : 1));
}

/// Allows for a node at every voxel, and for the buffers of coarser levels that stay in the engine's pool.
Footprint footprintOf(const FittingPair& pair) {
    const RegistrationOptions& options = pair.options;
    const int dims = pair.fixed.geometry().dims;
    Footprint sum = KernelChain::footprint({options.initial, Matx44d::eye(), Matx44d::eye(), false});
    sum.bytes += FIXED_BYTES;
    addScan(sum, pair.fixed, options.fixedMask);
    addScan(sum, pair.moving, options.movingMask);
    if (!options.initial.isLinear())
        addScan(sum, Image(pair.fixed.geometry(), PixelType::Float32, pair.moving.channels()), options.movingMask);
    const bool deforms = options.transform >= TransformKind::BSpline;
    const double voxels = voxelsOf(pair.fixed), descriptorBytes = 3.0 * dims * sizeof(float);
    if (options.metric == Metric::Mind || (deforms && options.preset == Preset::Accurate))
        sum.bytes += descriptorBytes * voxels;
    else if (deforms)
        sum.bytes += descriptorBytes * std::min(voxels, MOST_DESCRIBED_VOXELS);
    if (deforms) {
        sum.add(3 * voxels, sizeof(float));
        // The field, its gradient, Adam's means and blurred copies; a spline is also evaluated through world vectors.
        addPlanes(sum, pair.fixed, (options.transform == TransformKind::BSpline ? 10 : 6) * dims + 3);
        sum.bytes += std::min(SEARCH_BYTES_A_VOXEL * voxels, MOST_SEARCH_BYTES);
    }
    return sum;
}

/// An image for the next coarser level. Its values are not set, so it takes no memory yet.
Image plannedAt(const Image& image, double spacing, bool isMask) {
    if (image.empty())
        return image;
    const Geometry grid = coarsened(image.geometry(), spacing, 2);
    if (grid.size == image.geometry().size)
        return image;
    return {grid, isMask ? image.pixelType() : PixelType::Float32, image.channels()};
}

/// Only the finer image shrinks until it is as coarse as the other.
FittingPair plannedHalf(FittingPair pair) {
    const double spacing = 2 * std::min(finestSpacing(pair.fixed.geometry()), finestSpacing(pair.moving.geometry()));
    pair.fixed = plannedAt(pair.fixed, spacing, false);
    pair.moving = plannedAt(pair.moving, spacing, false);
    pair.options.fixedMask = plannedAt(pair.options.fixedMask, spacing, true);
    pair.options.movingMask = plannedAt(pair.options.movingMask, spacing, true);
    ++pair.halvings;
    return pair;
}

bool isUsable(const FittingPair& pair) {
    const auto longest = [](const Image& image) { return norm(image.geometry().size, NORM_INF); };
    return std::min(longest(pair.fixed), longest(pair.moving)) >= FEWEST_VOXELS && pair.halvings < 30;
}

/// At half the size, linear interpolation is the mean of the voxels that merge.
void shrinkTo(const Engine& engine, Image& image, const Image& planned, Interpolation interpolation, size_t budget) {
    if (image.geometry().size == planned.geometry().size)
        return;
    ResampleOptions options;
    options.interpolation = interpolation;
    options.pixelType = planned.pixelType();
    options.memoryBudget = budget;
    image = resampleInTiles(engine, image, Transform(), planned.geometry(), options);
}

} // namespace

FittingPair fitToBudget(const Engine& engine, const Image& fixed, const Image& moving,
                        const RegistrationOptions& options) {
    const size_t limit = options.memoryBudget;
    const Footprint budget = budgetOf(engine, limit);
    FittingPair pair{fixed, moving, options}, last = pair;
    Footprint least = footprintOf(pair);
    for (FittingPair next = plannedHalf(last); !least.within(budget) && isUsable(next); next = plannedHalf(last)) {
        last = next;
        least = footprintOf(last);
    }
    requireBudget("the registration", least, budget);

    for (; pair.halvings < last.halvings; ++pair.halvings) {
        const FittingPair next = plannedHalf(pair);
        shrinkTo(engine, pair.fixed, next.fixed, Interpolation::Linear, limit);
        shrinkTo(engine, pair.moving, next.moving, Interpolation::Linear, limit);
        shrinkTo(engine, pair.options.fixedMask, next.options.fixedMask, Interpolation::Nearest, limit);
        shrinkTo(engine, pair.options.movingMask, next.options.movingMask, Interpolation::Nearest, limit);
    }
    return pair;
}

} // namespace cv::oclreg::detail
