#include "resample/resampler.hpp"

#include "compute/array_call.hpp"
#include "resample/tiles.hpp"
#include "transform/homogeneous.hpp"

namespace cv::oclreg {
namespace detail {
namespace {

void validate(const Image& src, const Transform& transform, const Geometry& grid, const ResampleOptions& options) {
    if (src.empty())
        CV_Error(Error::StsBadArg, "the image to resample is empty");
    grid.validate();
    if (grid.dims != src.geometry().dims)
        CV_Error_(Error::StsBadArg, ("the image is %dD, but the grid is %dD", src.geometry().dims, grid.dims));
    requireDims(transform, grid.dims, "image");
    if (options.interpolation < Interpolation::Nearest || options.interpolation > Interpolation::Label)
        CV_Error_(Error::StsBadArg, ("%d is not an interpolation", static_cast<int>(options.interpolation)));
    if (options.splineOrder < 0 || options.splineOrder > 5)
        CV_Error_(Error::StsBadArg, ("the spline order is %d, but must be from 0 to 5", options.splineOrder));
    if (options.border < BORDER_CUTOFF || options.border > BORDER_REFLECT_101)
        CV_Error_(Error::StsBadArg, ("the border mode %d is not supported", options.border));
}

Workload resamplingWork(const Image& src, const Transform& transform, const Geometry& grid,
                        const ResampleOptions& options) {
    // In nanoseconds of one core for a voxel. Further channels share its place and its weights, but not a prefilter.
    const double linear = 1.5 + 0.5 * src.channels();
    const bool rescales = transform.dims() == 0 && grid.direction == src.geometry().direction;
    const double nanoseconds = options.interpolation == Interpolation::BSpline               ? 16.0 * src.channels()
                               : options.interpolation == Interpolation::Label               ? 3 * linear
                               : options.interpolation == Interpolation::Nearest || rescales ? linear / 2
                                                                                             : linear;
    return workloadOf(transform, static_cast<double>(grid.total()) * src.frames(), nanoseconds);
}

bool fitsWhole(const ResamplingJob& job, int frames, const Footprint& budget) {
    return job.footprint(job.wholeResult(), job.wholeSource(), frames).within(budget);
}

Image resultOf(const Image& src, const Geometry& grid, const ResampleOptions& options) {
    return {grid, options.pixelType.value_or(src.pixelType()), src.channels(), src.frameAxes()};
}

/// `dst`, computed in one piece if that fits the budget.
Image filled(const Engine& engine, const Image& src, const Transform& transform, Image dst,
             const ResampleOptions& options) {
    const ResamplingJob job(engine, src, transform, dst.geometry(), options);
    const Footprint budget = budgetOf(engine, options.memoryBudget);
    if (fitsWhole(job, src.frames(), budget))
        job.runWhole(dst);
    else
        runInTiles(engine, job, job.wholeResult(), budget, dst);
    return dst;
}

} // namespace

Image resampleInTiles(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
                      const ResampleOptions& options) {
    Image dst = resultOf(src, grid, options);
    runInTiles(engine, {engine, src, transform, grid, options}, {{}, grid.size}, budgetOf(engine, options.memoryBudget),
               dst);
    return dst;
}

Image resample(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
               const ResampleOptions& options) {
    validate(src, transform, grid, options);
    return filled(engine, src, transform, resultOf(src, grid, options), options);
}

} // namespace detail

Image resample(const Image& src, const Transform& transform, const Geometry& grid, const ResampleOptions& options) {
    detail::validate(src, transform, grid, options);
    detail::Workload work = detail::resamplingWork(src, transform, grid, options);
    const Image dst = detail::resultOf(src, grid, options);
    work.data.insert(work.data.end(), {src, dst});
    return detail::filled(detail::Engine::select(options.device, work.data, work.coreSeconds), src, transform, dst,
                          options);
}

void resample(InputArray src, OutputArray dst, const Transform& transform, const Geometry& grid,
              const ResampleOptions& options) {
    const Image source = detail::borrowImage(src);
    const Geometry target = grid.dims == 0 ? source.geometry() : grid;
    detail::validate(source, transform, target, options);
    const detail::Workload work = detail::resamplingWork(source, transform, target, options);
    detail::ArrayCall call(options.device, {src}, {dst}, work.coreSeconds, work.data);
    const detail::ResamplingJob job(call.engine(), source, transform, target, options);
    if (!detail::fitsWhole(job, 1, detail::budgetOf(call.engine(), options.memoryBudget))) {
        detail::storeResult(detail::resampleInTiles(call.engine(), source, transform, target, options), dst);
        return;
    }
    const Image result =
        call.outputImage(dst, target, options.pixelType.value_or(source.pixelType()), source.channels());
    job.runWhole(result);
    call.finish();
}

Image resampleBox(const Image& outline, const BoxReader& read, const Transform& transform, const Geometry& grid,
                  const Box& box, const ResampleOptions& options) {
    detail::validate(outline, transform, grid, options);
    if (!read)
        CV_Error(Error::StsBadArg, "the reader is empty");
    Geometry part = grid;
    for (int axis = 0; axis < 3; ++axis) {
        if (box.first[axis] < 0 || box.size[axis] < 1 || box.size[axis] > grid.size[axis] - box.first[axis])
            CV_Error_(Error::StsOutOfRange, ("along %c, the box has %d voxels from index %d, but the grid has %d",
                                             "xyz"[axis], box.size[axis], box.first[axis], grid.size[axis]));
    }
    part.size = box.size;
    part.origin = detail::applyMatrix(grid.indexToWorld(), box.first);
    const detail::Workload work = detail::resamplingWork(outline, transform, part, options);
    const detail::Engine engine = detail::Engine::select(options.device, work.data, work.coreSeconds);
    Image dst = detail::resultOf(outline, part, options);
    detail::runInTiles(engine, {engine, outline, transform, grid, options, read}, box,
                       detail::budgetOf(engine, options.memoryBudget), dst);
    return dst;
}

} // namespace cv::oclreg
