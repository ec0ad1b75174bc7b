#include "resample/resampling_job.hpp"

#include "filter/pointwise.hpp"
#include "filter/prefilter.hpp"
#include "resample/reach.cl.hpp"
#include "resample/resample.cl.hpp"
#include "resample/rescale.cl.hpp"

#include <climits>
#include <cmath>
#include <cstring>
#include <limits>

namespace cv::oclreg::detail {
namespace {

#include "resample/sampling.h"

// A spline's coefficients feel an edge this many voxels away by less than 1e-6.
constexpr int SPLINE_REACH = 18;

template <class T>
void storeSaturated(double value, void* bytes) {
    using Limits = std::numeric_limits<T>;
    const double whole = std::isnan(value) ? 0 : std::max(std::rint(value), static_cast<double>(Limits::min()));
    const T result = whole >= static_cast<double>(Limits::max()) ? Limits::max() : static_cast<T>(whole);
    std::memcpy(bytes, &result, sizeof result);
}

/// Sets the outside value, also as the words that gatherWord() would find in a pixel of that value.
void setOutside(Source& source, double value, PixelType type) {
    source.outside = static_cast<float>(value);
    unsigned* const words = source.outsideBits;
    switch (type) {
    case PixelType::UInt8: storeSaturated<uint8_t>(value, words); break;
    case PixelType::Int8: storeSaturated<int8_t>(value, words); break;
    case PixelType::UInt16: storeSaturated<uint16_t>(value, words); break;
    case PixelType::Int16: storeSaturated<int16_t>(value, words); break;
    case PixelType::UInt32: storeSaturated<uint32_t>(value, words); break;
    case PixelType::Int32: storeSaturated<int32_t>(value, words); break;
    case PixelType::UInt64: storeSaturated<uint64_t>(value, words); break;
    case PixelType::Int64: storeSaturated<int64_t>(value, words); break;
    default: Mat(1, 1, CV_64F, &value).convertTo(Mat(1, 1, storageDepth(type), words), storageDepth(type));
    }
    if (sizeOf(type) < 8)
        words[1] = words[0];
}

int methodOf(const ResampleOptions& options, const ChainPlan& plan) {
    const bool spline = options.interpolation == Interpolation::BSpline;
    // Every interpolator passes through the voxel values, so where only those are read they can be copied exactly.
    if (options.interpolation == Interpolation::Nearest || (spline && options.splineOrder == 0) || plan.keepsVoxels())
        return METHOD_NEAREST;
    if (options.interpolation == Interpolation::Label)
        return METHOD_LABEL;
    return spline ? METHOD_LINEAR + options.splineOrder - 1 : METHOD_LINEAR;
}

int edgeOf(const ResampleOptions& options, int method) {
    if (options.border != BORDER_CUTOFF)
        return options.border == BORDER_CONSTANT && method <= METHOD_LABEL ? int{EDGE_CUTOFF} : options.border;
    const bool mirrors = options.interpolation == Interpolation::BSpline && method == METHOD_LINEAR;
    return mirrors ? EDGE_MIRRORED_CUTOFF : EDGE_CUTOFF;
}

/// The offset in the source from a voxel's sample to the one that the CPU takes a few rows or slices later.
int lookAhead(const ChainPlan& plan, const Geometry& source) {
    Vec4d move = plan.head * (source.dims == 3 ? Vec4d(0, 0, 2, 0) : Vec4d(0, 4, 0, 0));
    for (const PlannedStep& step : plan.steps)
        move = step.map * move;
    const double offset =
        std::round(move[0]) + source.size[0] * (std::round(move[1]) + source.size[1] * std::round(move[2]));
    return std::abs(offset) < INT_MAX ? static_cast<int>(offset) : 0;
}

/// Makes the box hold the voxels around the indices from `low` to `high`, along an axis of `size` voxels.
void cover(Box& box, int axis, double low, double high, int size) {
    box.first[axis] = static_cast<int>(std::clamp(std::floor(low), 0.0, size - 1.0));
    box.size[axis] = static_cast<int>(std::clamp(std::ceil(high), 0.0, size - 1.0)) + 1 - box.first[axis];
}

Grid gridOfBox(const Box& box, int batch = 1) {
    return {{box.size[0], box.size[1], box.size[2]}, batch};
}

Corner cornerOf(const Box& box) {
    return {{box.first[0], box.first[1], box.first[2]}};
}

} // namespace

ResamplingJob::ResamplingJob(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
                             const ResampleOptions& options, BoxReader read)
    : engine_(engine), src_(src), read_(std::move(read)), grid_(grid),
      resultType_(options.pixelType.value_or(src.pixelType())), outsideValue_(options.outsideValue),
      plan_(transform, grid.indexToWorld(), src.geometry().worldToIndex(), true), method_(methodOf(options, plan_)),
      edge_(edgeOf(options, method_)), whole_{{}, src.geometry().size} {
    if (edge_ == EDGE_WRAP && method_ != METHOD_NEAREST)
        margin_ = reach();
    for (int axis = 0; axis < grid.dims; ++axis)
        whole_.size[axis] += 2 * margin_;
}

int ResamplingJob::splineOrder() const {
    return method_ - METHOD_LINEAR + 1;
}

bool ResamplingJob::copies() const {
    return method_ <= METHOD_LABEL;
}

/// A GPU is bound by memory either way, so it is spared another program.
bool ResamplingJob::onlyRescales() const {
    const Matx33d linear = plan_.head.get_minor<3, 3>(0, 0);
    return !engine_.onOpenCL() && method_ == METHOD_LINEAR && edge_ == EDGE_CUTOFF && plan_.steps.empty() &&
           linear == Matx33d::diag(linear.diag()) && resultType_ == src_.pixelType() &&
           src_.channels() <= CHANNEL_GROUP && whole_.size[0] > 1;
}

int ResamplingJob::reach() const {
    return splineOrder() > 1 ? SPLINE_REACH : 1;
}

FieldPart ResamplingJob::fieldPartFor(const Box& tile) const {
    if (tile.size == grid_.size || plan_.steps.empty() || plan_.steps[0].owner.kind() != Transform::Kind::Field)
        return {};
    const Vec3i& nodes = plan_.steps[0].owner.impl().vectors.geometry().size;
    Box box{{}, Vec3i::all(1)};
    for (int axis = 0; axis < grid_.dims; ++axis) {
        double middle = plan_.head(axis, 3), radius = 0;
        for (int along = 0; along < 3; ++along) {
            const double half = 0.5 * (tile.size[along] - 1);
            middle += plan_.head(axis, along) * (tile.first[along] + half);
            radius += std::abs(plan_.head(axis, along)) * half;
        }
        cover(box, axis, middle - radius - 1, middle + radius + 1, nodes[axis]);
    }
    return {imageOfBox(grid_.dims, box, PixelType::Float32, grid_.dims, 1), box.first};
}

const KernelChain& ResamplingJob::chainFor(const Box& tile) const {
    if (chain_ && tile.first == chainTile_.first && tile.size == chainTile_.size)
        return *chain_;
    if (chain_) {
        chain_.reset();
        engine_.trim();
    }
    FieldPart part = fieldPartFor(tile);
    if (!part.vectors.empty())
        part.vectors = cutOut(engine_, plan_.steps[0].owner.impl().floatVectors(),
                              {part.corner, part.vectors.geometry().size}, Range(0, 1));
    chainTile_ = tile;
    return chain_.emplace(engine_, plan_, part);
}

Box ResamplingJob::regionFor(const Box& tile) const {
    const int dims = grid_.dims;
    const std::vector<double> maxima =
        chainFor(tile).maxima({programs::reach, "findReach", dims}, gridOfBox(tile), 2 * dims,
                              Outline{gridOfBox(whole_), margin_}, cornerOf(tile), edge_);
    Box region{{}, Vec3i::all(1)};
    for (int axis = 0; axis < dims && maxima[axis] >= -maxima[dims + axis]; ++axis) {
        cover(region, axis, -maxima[dims + axis] - reach(), maxima[axis] + reach(), whole_.size[axis]);
        // Whole rows and slices are copied in one run, which is much faster.
        if (axis < dims - 1 && region.size[axis] > 0.8 * whole_.size[axis])
            cover(region, axis, 0, HUGE_VAL, whole_.size[axis]);
    }
    return region;
}

Footprint ResamplingJob::footprint(const Box& tile, const Box& region, int frames) const {
    // Kernels copy a value of eight bytes as two words.
    const auto add = [&](Footprint& sum, const Box& box, PixelType type) {
        const size_t words = copies() && sizeOf(type) == 8 ? 2 : 1;
        sum.add(box.total() * src_.channels() * static_cast<double>(words), sizeOf(type) / words, frames);
    };
    Footprint sum = KernelChain::footprint(plan_, fieldPartFor(tile));
    sum.add(2.0 * grid_.dims * engine_.parts(gridOfBox(tile)), sizeof(float)); // For regionFor().
    add(sum, tile, resultType_);
    add(sum, region, src_.pixelType());
    if (splineOrder() > 1)
        add(sum, region, PixelType::Float32);
    if (copies() && src_.pixelType() != resultType_)
        add(sum, region, resultType_);
    return sum;
}

void ResamplingJob::run(const Box& tile, const Box& region, const Range& frames, const Image& dst) const {
    const Vec3i margins(margin_, margin_, grid_.dims == 3 ? margin_ : 0);
    launch(cutOut(engine_, src_, {region.first - margins, region.size}, frames, read_), region, tile, dst);
}

void ResamplingJob::runWhole(const Image& dst) const {
    if (onlyRescales())
        engine_.run(Schedule::Columns, {programs::rescale, "rescale", grid_.dims}, gridOf(grid_, dst.frames()),
                    engine_.input(src_), engine_.output(dst), gridOfBox(whole_), toLinearMap(plan_.head),
                    static_cast<float>(outsideValue_), src_.channels(), resultType_, bytesPerValue(resultType_));
    else if (margin_ == 0)
        launch(src_, whole_, wholeResult(), dst);
    else
        run(wholeResult(), whole_, Range(0, src_.frames()), dst);
}

void ResamplingJob::launch(Image pixels, const Box& region, const Box& tile, const Image& dst) const {
    if (splineOrder() > 1)
        pixels = bsplinePrefilter(engine_, pixels, splineOrder());
    if (copies() && pixels.pixelType() != resultType_) {
        const Image converted(pixels.geometry(), resultType_, pixels.channels(), pixels.frameAxes());
        cast(engine_, pixels, converted);
        pixels = converted;
    }
    Source source{gridOfBox(region), lookAhead(plan_, pixels.geometry()), 0, {}};
    setOutside(source, outsideValue_, resultType_);
    const auto size = [](const Image& image) { return bytesPerValue(image.pixelType()); };
    const int halves = copies() && size(pixels) == 8 ? 2 : 1;
    const auto type = [&](const Image& image) { return copies() ? 0 : static_cast<int>(image.pixelType()); };
    chainFor(tile).run(
        Schedule::Columns, {programs::resample, "resample", grid_.dims}, gridOfBox(tile, dst.frames()),
        engine_.input(pixels), engine_.output(dst), source, Outline{gridOfBox(whole_), margin_}, cornerOf(region),
        cornerOf(tile), Variant{"tiled", tile.size != grid_.size || region.size != whole_.size ? 1 : 0},
        Variant{"method", method_}, Variant{"edge", edge_}, Variant{"channels", pixels.channels() * halves},
        Variant{"srcType", type(pixels)}, Variant{"srcBytes", size(pixels) / halves},
        Variant{"wide", region.size[0] > 1 ? 1 : 0}, Variant{"dstType", type(dst)},
        Variant{"dstBytes", size(dst) / halves}, Variant{"aligned", plan_.hasAlignedSpline(grid_.dims) ? 1 : 0});
}

} // namespace cv::oclreg::detail
