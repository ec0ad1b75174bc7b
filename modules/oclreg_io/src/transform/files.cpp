#include "files.hpp"

#include "../elastix/transform_file.hpp"
#include "../file/text.hpp"
#include "../image/formats.hpp"
#include "itk.hpp"
#include "opencv2/oclreg_io/images.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

namespace {

using Kind = Transform::Kind;

Transform fieldOf(const Image& image) {
    const int dims = image.geometry().dims;
    if (image.channels() != dims || image.frames() > 1)
        fail(format("a %dD displacement field is one image of %d-component vectors, as ITK and ANTs write it, but this "
                    "has %d channel(s) and %d frame(s)",
                    dims, dims, image.channels(), image.frames()));
    return Transform::field(image);
}

Transform parseHomography(std::string text) {
    // Commas may separate numbers, as in a CSV file or a printed matrix. Decimal commas give a wrong count.
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == ',' || c == ';' || c == '[' || c == ']'; }, ' ');
    const std::vector<double> values = toNumbers(text, "a file that is not an ITK transform, and so a homography,");
    requireCount(values, Matx33d::channels, "a homography");
    return Transform::homography(Matx33d(values.data()));
}

std::string formatHomography(const Matx44d& matrix) {
    std::string text;
    for (const int row : {0, 1, 3})
        text += toText({matrix(row, 0), matrix(row, 1), matrix(row, 3)}) + "\n";
    return text;
}

Transform parseTransform(const std::string& path) {
    if (endsWith(path, ".mat"))
        return fromItk(parseMatlab(InputFile(path).head()));
    if (endsWith(path, ".h5") || endsWith(path, ".hdf5"))
        fail("HDF5 transforms are not supported: split it with ANTs' CompositeTransformUtil --disassemble");
    const std::string text = readText(path);
    if (ParameterFile::recognises(path, text))
        return readElastixMapping(path);
    return text.find(':') == std::string::npos ? parseHomography(text) : fromItk(parseItkText(text));
}

bool isOnly(const std::vector<Transform>& steps, Kind kind) {
    return steps.size() == 1 && steps[0].kind() == kind;
}

std::string formatTransform(const std::string& path, const std::vector<Transform>& steps) {
    if (endsWith(path, ".mat")) {
        if (!isOnly(steps, Kind::Affine))
            fail("a .mat file holds only an affine transform: use .tfm, or write a field");
        return formatMatlab(toItk(steps)[0]);
    }
    if (!endsWith(path, ".tfm") && !endsWith(path, ".txt"))
        fail("a transform's name ends in .tfm, .txt or .mat, or for a field as an image's");
    if (isOnly(steps, Kind::Homography))
        return formatHomography(steps[0].matrix());
    if (!std::all_of(steps.begin(), steps.end(), hasItkForm))
        fail("ITK's files hold only affine transforms, B-splines and fields: write this one as a field");
    return formatItkText(toItk(steps));
}

} // namespace

std::vector<Transform> stepsOf(const Transform& transform) {
    std::vector<Transform> steps;
    for (const Transform& step : transform.kind() == Kind::Composition ? transform.parts() : std::vector{transform}) {
        if (step.kind() == Kind::Affine && !steps.empty() && steps.back().kind() == Kind::Affine)
            steps.back() = Transform::affine(step.dims(), step.matrix() * steps.back().matrix());
        else
            steps.push_back(step);
    }
    return steps;
}

bool hasFileForm(const Transform& step) {
    return hasItkForm(step) || step.kind() == Kind::Homography;
}

Transform readTransformFile(const std::string& path) {
    if (imageExtension(path).empty())
        return namingFile(path, [&] { return parseTransform(path); });
    const Image image = readImage(path);
    return namingFile(path, [&] { return fieldOf(image); });
}

void stageTransform(OutputFiles& files, const std::string& path, const Transform& transform) {
    const std::vector<Transform> steps = stepsOf(transform);
    if (steps.empty())
        fail(path + ": the identity has no dimension to write: give it as an affine transform");
    if (imageExtension(path).empty())
        namingFile(path, [&] { files.write(path, {formatTransform(path, steps)}); });
    else if (isOnly(steps, Kind::Field) && hasItkForm(steps[0]))
        stageImage({files, path, steps[0].vectors()});
    else
        fail(path + ": an image holds only a linear field: convert the transform with toField()");
}

} // namespace cv::oclreg::detail
