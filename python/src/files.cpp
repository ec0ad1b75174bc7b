#include "calls.hpp"
#include "module.hpp"
#include "opencv2/oclreg_io.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {

template <auto read>
auto readFrom(const Path& path) {
    return withoutGil([file = asPath(path)] { return read(file); });
}

ImageHandle imageFrom(const Path& path) {
    auto image = hinted<ImageHandle>(readFrom<readImage>(path));
    image.attr("_path") = std::filesystem::absolute(asPath(path));
    return image;
}

void imageTo(const Path& path, const ImageLike& image, bool compress) {
    withoutGil([&, file = asPath(path), pixels = asImage(image)] { writeImage(file, pixels, compress); });
}

void transformTo(const Path& path, const Transform& transform) {
    withoutGil([&, file = asPath(path)] { writeTransform(file, transform); });
}

Array pointsFrom(const Path& path) {
    const PointList list = readFrom<readPoints>(path);
    return arrayOf(Points{list.points, {list.points.size()}, list.dims});
}

void pointsTo(const Path& path, const ArrayLike& points) {
    Points given = asPoints(points, 0, "the points");
    PointList list;
    list.dims = given.dims;
    list.points = std::move(given.values);
    withoutGil([&, file = asPath(path)] { writePoints(file, list); });
}

} // namespace

void bindFiles(nb::module_& module) {
    module.def("read", imageFrom, "path"_a,
               "Reads NIfTI, MetaImage, NRRD, TIFF, DICOM or a photograph, or a folder of one DICOM series.\n\n"
               "Colours are in the order red, green, blue.");
    module.def("write", imageTo, "path"_a, "image"_a, nb::kw_only(), "compress"_a = false,
               "Writes the format that the extension names. `compress` is for MetaImage, NRRD and TIFF.");
    module.def("read_transform", readFrom<readTransform>, "path"_a,
               "Reads a result's folder, an ITK, ANTs or elastix file, a displacement field or a homography.");
    module.def("write_transform", transformTo, "path"_a, "transform"_a,
               "Writes `.tfm`, `.txt` or `.mat`, or a field in an image format.");
    module.def("read_points", pointsFrom, "path"_a, "The columns x, y[, z] of a table, with a row for each point.");
    module.def("write_points", pointsTo, "path"_a, "points"_a, "Writes points as comma-separated columns x, y[, z].");
}

} // namespace cv::oclreg::python
