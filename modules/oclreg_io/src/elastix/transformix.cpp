#include "opencv2/oclreg_io/images.hpp"
#include "point_file.hpp"
#include "transform_file.hpp"

namespace cv::oclreg {

namespace detail {

namespace {

void transformix(const TransformixJob& job, ElastixLog& log) {
    const TransformFile file(job.transformFile, &log);
    const ResultRecipe& recipe = file.recipe;
    const bool makesImages = !job.image.empty() || job.field || job.jacobian || job.jacobianMatrices;
    if (makesImages && file.grid.dims == 0)
        fail(job.transformFile + ": the key Size is missing");
    if (!job.image.empty())
        recipe.checkImage(Image(file.grid, recipe.pixelType()), log);
    if (job.field || job.jacobian || job.jacobianMatrices)
        recipe.checkImage(Image(file.grid, PixelType::Float32, job.field || job.jacobianMatrices ? file.grid.dims : 1),
                          log);
    const Image moving = job.image.empty() ? Image() : readImage(job.image);
    if (!moving.empty() && (moving.geometry().dims != file.grid.dims || moving.frames() > 1))
        fail(format("%s: the transform is for one %dD image, but this has %d frame(s) in %dD", job.image.c_str(),
                    file.grid.dims, moving.frames(), moving.geometry().dims));

    OutputFiles files;
    if (!job.points.empty()) {
        const ElastixPoints points(job.points, recipe.seen(file.indexGrid));
        const std::string path = log.pathFor(points.isMesh() ? "outputpoints.vtk" : "outputpoints.txt");
        namingFile(path, [&] { files.write(path, {points.report(file.transform, recipe.seen(moving.geometry()))}); });
        log.say("The transformed points are saved in: " + path);
    }
    const auto add = [&](const std::string& name, const Image& image) {
        const std::string path = log.pathFor(name + "." + recipe.extension);
        recipe.stage(files, path, image.withGeometry(file.grid), log);
        log.say("Writing " + path);
    };
    const Geometry grid = recipe.seen(file.grid);
    if (job.field)
        add("deformationField", toField(file.transform, grid, job.device));
    if (job.jacobian)
        add("spatialJacobian", jacobianDeterminant(file.transform, grid, job.device));
    if (job.jacobianMatrices)
        add("fullSpatialJacobian", jacobianMatrices(file.transform, grid, job.device));
    if (!moving.empty())
        add("result", recipe.warp(recipe.prepare(moving), file.transform, file.grid, job.device));
    files.commit();
}

} // namespace

} // namespace detail

void runTransformix(const TransformixJob& job) {
    if (job.image.empty() && job.points.empty() && !job.field && !job.jacobian && !job.jacobianMatrices)
        detail::fail("transformix has nothing to do: give it -in, -def, -jac or -jacmat");
    detail::ElastixLog log(job, {job.transformFile, job.image, job.points});
    log.record("transformix.log", [&] { detail::transformix(job, log); });
}

} // namespace cv::oclreg
