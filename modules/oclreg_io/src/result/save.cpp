#include "../image/formats.hpp"
#include "../transform/files.hpp"
#include "opencv2/oclreg/resample.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "report.hpp"

#include <algorithm>
#include <future>
#include <map>

namespace cv::oclreg {

namespace {

namespace fs = std::filesystem;
using Kind = Transform::Kind;

constexpr const char* overlayName = "overlay.png";
constexpr const char* generalWarpedName = "warped.nii.gz";

/// Later steps of one kind, which an initial transform may bring, are numbered.
std::string stepName(Kind kind, int number = 1) {
    const std::string suffix = number > 1 ? format("-%d", number) : "";
    switch (kind) {
    case Kind::Affine: return "linear" + suffix + ".tfm";
    case Kind::Homography: return "homography" + suffix + ".txt";
    case Kind::BSpline: return "bspline" + suffix + ".tfm";
    default: return "field" + suffix + ".nii";
    }
}

std::string preferredWarpedName(const SaveOptions& options) {
    const std::string extension = imageExtension(options.fixedPath);
    return extension.empty() || extension == ".dcm" ? generalWarpedName : "warped" + extension;
}

std::vector<Transform> stepsToSave(const RegistrationResult& result, const String& device) {
    const Geometry& grid = result.fixed.geometry();
    std::vector<Transform> steps = detail::stepsOf(result.transform);
    if (!std::all_of(steps.begin(), steps.end(), detail::hasFileForm))
        steps = {Transform::field(toField(result.transform, grid, device))};
    if (steps.empty() || (steps.back().kind() != Kind::Affine && steps.back().kind() != Kind::Homography))
        steps.push_back(Transform::affine(grid.dims, Matx44d::eye()));
    return steps;
}

void checkFolder(const fs::path& folder, std::vector<std::string> names, const SaveOptions& options) {
    detail::createFolder(folder);
    std::vector<String> inputs = options.otherInputs;
    inputs.insert(inputs.end(), {options.fixedPath, options.movingPath});
    names.insert(names.end(), {overlayName, detail::reportName});
    std::vector<String> outputs;
    outputs.reserve(names.size() + 1);
    for (const std::string& name : names)
        outputs.push_back((folder / name).string());
    if (!options.fieldPath.empty())
        outputs.push_back(options.fieldPath);
    checkOutputs(outputs, inputs);
    if (options.fieldPath.empty())
        return;
    checkFormat(options.fieldPath, Image(Geometry(Size(1, 1)), PixelType::Float32, 2));
    for (const std::string& name : names)
        if (fs::weakly_canonical(folder / name) == fs::weakly_canonical(fs::absolute(options.fieldPath)))
            detail::fail(options.fieldPath + ": the result folder has a file of its own by that name");
}

} // namespace

void prepareResultFolder(const String& folder, TransformKind kind, const SaveOptions& options) {
    std::vector<std::string> names{preferredWarpedName(options),
                                   stepName(kind == TransformKind::Homography ? Kind::Homography : Kind::Affine)};
    if (kind == TransformKind::BSpline || kind == TransformKind::Deformable)
        names.push_back(stepName(kind == TransformKind::BSpline ? Kind::BSpline : Kind::Field));
    checkFolder(folder, names, options);
}

void saveResult(const RegistrationResult& result, const String& folder, const SaveOptions& options) {
    if (result.fixed.empty() || result.moving.empty())
        CV_Error(Error::StsBadArg, "the result holds no images");
    const Geometry& grid = result.fixed.geometry();
    const std::vector<Transform> steps = stepsToSave(result, options.device);
    std::vector<std::string> chain;
    chain.reserve(steps.size());
    std::map<Kind, int> counts;
    for (const Transform& step : steps)
        chain.push_back(stepName(step.kind(), ++counts[step.kind()]));

    ResampleOptions resampling;
    resampling.device = options.device;
    resampling.memoryBudget = options.memoryBudget;
    const Image warped = resample(result.moving, result.transform, grid, resampling);
    std::string warpedName = preferredWarpedName(options);
    if (!detail::formatObjection(warpedName, warped).empty())
        warpedName = generalWarpedName;
    std::vector<std::string> names = chain;
    names.push_back(warpedName);
    checkFolder(folder, names, options);

    // Computing takes all cores, so it stays on this thread. Each file is written while the next is computed.
    const auto inFolder = [&](const std::string& name) { return (fs::path(folder) / name).string(); };
    detail::OutputFiles files;
    std::vector<std::future<void>> writers;
    const auto inBackground = [&](const auto& write) { writers.push_back(std::async(std::launch::async, write)); };
    for (size_t i = 0; i < steps.size(); ++i)
        inBackground([&, i] { detail::stageTransform(files, inFolder(chain[i]), steps[i]); });
    const Image overlay(drawOverlay(result.fixed, result.moving, result.transform));
    inBackground([&, overlay] { detail::stageImage({files, inFolder(overlayName), overlay}); });
    detail::stageImage({files, inFolder(warpedName), warped});
    if (!options.fieldPath.empty())
        detail::stageImage({files, options.fieldPath, toField(result.transform, grid, options.device)});
    for (std::future<void>& writer : writers)
        writer.get();

    const std::string report = inFolder(detail::reportName);
    detail::namingFile(report,
                       [&] { files.write(report, {detail::formatReport(result, options, warpedName, chain)}); });
    files.commit();
}

} // namespace cv::oclreg
