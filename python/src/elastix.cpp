#include "calls.hpp"
#include "module.hpp"
#include "opencv2/oclreg_io.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {

OCLREG_HINTED_OBJECT(Paths, "oclreg._types.Path | collections.abc.Sequence[oclreg._types.Path]");

std::vector<String> asPaths(nb::handle paths) {
    if (!nb::isinstance<nb::list>(paths) && !nb::isinstance<nb::tuple>(paths))
        return {asPath(paths)};
    std::vector<String> files;
    for (const nb::handle path : paths)
        files.push_back(asPath(path));
    return files;
}

void logLine(const String& line, bool warning) {
    checkInterrupt();
    const nb::gil_scoped_acquire held;
    const nb::object logger = nb::module_::import_("logging").attr("getLogger")("oclreg.elastix");
    logger.attr(warning ? "warning" : "info")(textOf(line));
}

template <class Job, class Run>
auto runJob(Job& job, nb::handle folder, nb::handle device, const Run& run) {
    job.folder = asPath(folder);
    job.listener = logLine;
    return onDevice(device, [&](const String& name) {
        job.device = name;
        return run(job);
    });
}

Transform elastix(const Paths& fixed, const Paths& moving, const Paths& parameters, const Path& folder,
                  const Paths& fixedMask, const Paths& movingMask, const std::optional<Path>& initial,
                  const std::optional<Path>& fixedPoints, const std::optional<Path>& movingPoints,
                  const Device& device) {
    ElastixJob job;
    job.fixed = asPaths(fixed);
    job.moving = asPaths(moving);
    job.parameterFiles = asPaths(parameters);
    job.fixedMasks = asPaths(fixedMask);
    job.movingMasks = asPaths(movingMask);
    job.initial = asPath(initial);
    job.fixedPoints = asPath(fixedPoints);
    job.movingPoints = asPath(movingPoints);
    job.interruptCheck = checkInterrupt;
    return runJob(job, folder, device, runElastix);
}

void transformix(const Path& parameters, const Path& folder, const std::optional<Path>& image,
                 const std::optional<Path>& points, bool field, bool jacobian, bool matrices, const Device& device) {
    TransformixJob job;
    job.transformFile = asPath(parameters);
    job.image = asPath(image);
    job.points = asPath(points);
    job.field = field;
    job.jacobian = jacobian;
    job.jacobianMatrices = matrices;
    runJob(job, folder, device, runTransformix);
}

std::filesystem::path writeChain(const Path& folder, const Transform& transform, const GridLike& grid) {
    return withoutGil([&, where = asPath(folder), geometry = asGeometry(grid)] {
        return writeElastixTransform(where, transform, geometry);
    });
}

std::optional<Geometry> gridIn(const Path& path) {
    const Geometry grid = withoutGil([file = asPath(path)] { return readElastixGrid(file); });
    return grid.dims == 0 ? std::nullopt : std::optional(grid);
}

} // namespace

void bindElastix(nb::module_& module) {
    module.def("elastix", elastix, "fixed"_a, "moving"_a, "parameters"_a, "folder"_a, nb::kw_only(),
               "fixed_mask"_a = nb::tuple(), "moving_mask"_a = nb::tuple(), "initial"_a = nb::none(),
               "fixed_points"_a = nb::none(), "moving_points"_a = nb::none(), deviceArgument(),
               "Registers files as elastix does, writes its files into `folder`, and returns the whole mapping.\n\n"
               "Each parameter file is a stage. The log also goes to the logger `oclreg.elastix`.");
    module.def("transformix", transformix, "parameters"_a, "folder"_a, nb::kw_only(), "image"_a = nb::none(),
               "points"_a = nb::none(), "field"_a = false, "jacobian"_a = false, "jacobian_matrices"_a = false,
               deviceArgument(), "Applies a TransformParameters file as transformix does, and writes its files.");
    module.def("write_elastix_transform", writeChain, "folder"_a, "transform"_a, "grid"_a,
               "Writes a chain of TransformParameters files that resample onto `grid`, and returns the last one.");
    module.def("read_elastix_grid", gridIn, "path"_a,
               "The output grid of a TransformParameters file, or None for a file of another kind.");
}

} // namespace cv::oclreg::python
