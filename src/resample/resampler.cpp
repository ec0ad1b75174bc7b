#include "resample/resampler.hpp"

#include "filter/pointwise.hpp"
#include "filter/prefilter.hpp"
#include "image/arrays.hpp"
#include "resample/resample.cl.hpp"
#include "transform/kernel_chain.hpp"

#include <climits>
#include <cmath>
#include <cstring>
#include <limits>

namespace cv::oclreg {
namespace detail {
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

void validate(const Image& src, const Transform& transform, const Geometry& grid, const ResampleOptions& options) {
    if (src.empty())
        CV_Error(Error::StsBadArg, "the image to resample is empty");
    grid.validate();
    if (grid.dims != src.geometry().dims)
        CV_Error_(Error::StsBadArg, ("the image is %dD, but the grid is %dD", src.geometry().dims, grid.dims));
    requireDims(transform, grid.dims, "image");
    if (options.splineOrder < 0 || options.splineOrder > 5)
        CV_Error_(Error::StsBadArg, ("the spline order is %d, but must be from 0 to 5", options.splineOrder));
    if (options.border < BORDER_CUTOFF || options.border > BORDER_REFLECT_101)
        CV_Error_(Error::StsBadArg, ("the border mode %d is not supported", options.border));
}

struct Sampling {
    int method;
    int edge;

    bool copies() const { return method <= METHOD_LABEL; }
};

Sampling samplingOf(const ResampleOptions& options, const ChainPlan& plan) {
    const bool spline = options.interpolation == Interpolation::BSpline;
    Sampling sampling = {METHOD_LINEAR, options.border == BORDER_CUTOFF ? int{EDGE_CUTOFF} : options.border};
    // Every interpolator passes through the voxel values, so where only those are read they can be copied exactly.
    if (options.interpolation == Interpolation::Nearest || (spline && options.splineOrder == 0) || plan.keepsVoxels())
        sampling.method = METHOD_NEAREST;
    else if (options.interpolation == Interpolation::Label)
        sampling.method = METHOD_LABEL;
    else if (spline)
        sampling.method = METHOD_LINEAR + options.splineOrder - 1;

    if (sampling.copies() && sampling.edge == EDGE_CONSTANT)
        sampling.edge = EDGE_CUTOFF;
    if (spline && sampling.method == METHOD_LINEAR && sampling.edge == EDGE_CUTOFF)
        sampling.edge = EDGE_MIRRORED_CUTOFF;
    return sampling;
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

void launch(const Engine& engine, const Image& src, const Image& dst, const ChainPlan& plan, const Sampling& sampling,
            double outsideValue, int margin) {
    Source source{gridOf(src.geometry()), margin, lookAhead(plan, src.geometry()), 0, {}};
    setOutside(source, outsideValue, dst.pixelType());
    const auto size = [](const Image& image) { return static_cast<int>(sizeOf(image.pixelType())); };
    const int halves = sampling.copies() && size(src) == 8 ? 2 : 1;
    const auto type = [&](const Image& image) { return sampling.copies() ? 0 : static_cast<int>(image.pixelType()); };
    KernelChain(engine, plan)
        .run(Schedule::Columns, {programs::resample, "resample", dst.geometry().dims},
             gridOf(dst.geometry(), dst.frames()), engine.input(src), engine.output(dst), source,
             Variant{"method", sampling.method}, Variant{"edge", sampling.edge},
             Variant{"channels", src.channels() * halves}, Variant{"srcType", type(src)},
             Variant{"srcBytes", size(src) / halves}, Variant{"wide", source.grid.size[0] > 1 ? 1 : 0},
             Variant{"dstType", type(dst)}, Variant{"dstBytes", size(dst) / halves},
             Variant{"aligned", plan.hasAlignedSpline(dst.geometry().dims) ? 1 : 0});
}

ChainPlan planOf(const Image& src, const Transform& transform, const Geometry& grid) {
    return {transform, grid.indexToWorld(), src.geometry().worldToIndex(), true};
}

/// The image with `margin` more voxels on each side, taken from the opposite side.
Image wrapAround(const Engine& engine, const Image& src, int margin) {
    Geometry grid = src.geometry();
    Matx44d shift = Matx44d::eye();
    for (int axis = 0; axis < grid.dims; ++axis) {
        grid.size[axis] += 2 * margin;
        shift(axis, 3) = -margin;
    }
    Image padded(grid, src.pixelType(), src.channels(), src.frameAxes());
    launch(engine, src, padded, {Transform(), shift, Matx44d::eye(), true}, {METHOD_NEAREST, EDGE_WRAP}, 0, 0);
    return padded;
}

void resampleInto(const Engine& engine, Image src, const Image& dst, const Transform& transform,
                  const ResampleOptions& options) {
    const ChainPlan plan = planOf(src, transform, dst.geometry());
    const Sampling sampling = samplingOf(options, plan);
    const int order = sampling.method - METHOD_LINEAR + 1;
    int margin = 0;
    if (sampling.edge == EDGE_WRAP && sampling.method != METHOD_NEAREST) {
        margin = order > 1 ? SPLINE_REACH : 1;
        src = wrapAround(engine, src, margin);
    }
    if (order > 1)
        src = bsplinePrefilter(engine, src, order);
    if (sampling.copies() && src.pixelType() != dst.pixelType()) {
        const Image converted(src.geometry(), dst.pixelType(), src.channels(), src.frameAxes());
        cast(engine, src, converted);
        src = converted;
    }
    launch(engine, src, dst, plan, sampling, options.outsideValue, margin);
}

Workload resamplingWork(const Image& src, const Transform& transform, const Geometry& grid,
                        const ResampleOptions& options) {
    const double values =
        static_cast<double>(src.channels()) * (options.interpolation == Interpolation::BSpline ? 8 : 1);
    Workload work = workloadOf(transform, static_cast<double>(grid.total()) * src.frames(), 2 * values);
    work.data.push_back(src);
    return work;
}

} // namespace

Image resample(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
               const ResampleOptions& options) {
    validate(src, transform, grid, options);
    Image dst(grid, options.pixelType.value_or(src.pixelType()), src.channels(), src.frameAxes());
    resampleInto(engine, src, dst, transform, options);
    return dst;
}

} // namespace detail

Image resample(const Image& src, const Transform& transform, const Geometry& grid, const ResampleOptions& options) {
    const detail::Workload work = detail::resamplingWork(src, transform, grid, options);
    return detail::resample(detail::Engine::select(options.device, work.data, work.coreSeconds), src, transform, grid,
                            options);
}

void resample(InputArray src, OutputArray dst, const Transform& transform, const Geometry& grid,
              const ResampleOptions& options) {
    const Image source = detail::borrowImage(src);
    const Geometry target = grid.dims == 0 ? source.geometry() : grid;
    detail::validate(source, transform, target, options);
    const detail::Workload work = detail::resamplingWork(source, transform, target, options);
    detail::ArrayCall call(options.device, {src}, {dst}, work.coreSeconds, work.data);
    const Image result =
        call.outputImage(dst, target, options.pixelType.value_or(source.pixelType()), source.channels());
    detail::resampleInto(call.engine(), source, result, transform, options);
    call.finish();
}

} // namespace cv::oclreg
