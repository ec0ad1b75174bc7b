#include "commands.hpp"

#include <filesystem>
#include <set>

namespace cv::oclreg::app {

namespace {

struct WarpArguments {
    std::string image, reference, output, field, jacobian, transformFile;
    Mapping mapping;
    ResampleOptions options;
    bool compress = false;
};

void checkTargets(const WarpArguments& given) {
    std::vector<String> inputs = given.mapping.inputs();
    inputs.insert(inputs.end(), {given.image, given.reference});
    std::set<std::filesystem::path> seen;
    for (const std::string& path : {given.output, given.field, given.jacobian, given.transformFile}) {
        if (path.empty())
            continue;
        checkOutput(path, inputs);
        if (!seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
            throw Stop(ExitUsage, path + ": two outputs have this name");
    }
}

void checkFormats(const WarpArguments& given, const Image& source, const Geometry& grid) {
    checkFormat(given.output, Image(grid, given.options.pixelType.value_or(source.pixelType()), source.channels(),
                                    source.frameAxes()));
    if (!given.field.empty())
        checkFormat(given.field, Image(grid, PixelType::Float32, grid.dims));
    if (!given.jacobian.empty())
        checkFormat(given.jacobian, Image(grid, PixelType::Float32));
}

/// The inverse with no value where nothing maps to a voxel, as in the gap that a deformation leaves at its grid's edge.
Transform withoutGaps(const Inversion& inversion, const Geometry& grid) {
    if (inversion.residuals.empty())
        return inversion.transform;
    const Mat residuals = inversion.residuals.mat();
    const Mat solved = residuals < 0.5 * *std::min_element(grid.spacing.val, grid.spacing.val + grid.dims);
    std::printf("%.2f%% of the voxels have a source, and the inverse misses them by %.3g on average, in world units.\n",
                100 * mean(solved)[0] / 255, mean(residuals, solved)[0]);
    Mat vectors = inversion.transform.vectors().mat().clone();
    vectors.setTo(Scalar::all(NAN), ~solved);
    return Transform::field(Image(vectors, grid), 0);
}

void run(const WarpArguments& given) {
    if (given.reference.empty() && given.mapping.empty())
        throw Stop(ExitUsage, "give a transform with -t, landmarks to fit, or a grid to resample onto with -r");
    checkTargets(given);
    const String& device = given.options.device;
    auto sourceFile = startReading(given.image), referenceFile = startReading(given.reference);
    auto transformFiles = std::async(std::launch::async, [&] { return given.mapping.read(); });
    startDevice(device);
    const Image source = sourceFile.get();
    Transform transform = transformFiles.get();
    Geometry grid = given.reference.empty() ? given.mapping.targetGrid(transform) : referenceFile.get().geometry();
    if (grid.dims == 0)
        grid = source.geometry();
    checkFormats(given, source, grid);

    Transform sampling = transform;
    if (given.mapping.inverse()) {
        const Inversion inversion = invert(transform, grid, device);
        transform = inversion.transform;
        sampling = withoutGaps(inversion, grid);
    }
    const Image warped = resample(source, sampling, grid, given.options);
    deferInterrupts();
    if (!given.transformFile.empty())
        writeTransform(given.transformFile, transform);
    writeImage(given.output, warped, given.compress);
    if (!given.field.empty())
        writeImage(given.field, toField(transform, grid, device), given.compress);
    if (!given.jacobian.empty())
        writeImage(given.jacobian, jacobianDeterminant(transform, grid, device), given.compress);
}

} // namespace

void addSamplingOptions(CLI::App& command, ResampleOptions& options) {
    constexpr int highestOrder = 5;
    addChoice(command, "--interpolation", options.interpolation,
              {{"nearest", Interpolation::Nearest},
               {"linear", Interpolation::Linear},
               {"bspline", Interpolation::BSpline},
               {"label", Interpolation::Label}},
              "Use label or nearest for a segmentation");
    command.add_option("--order", options.splineOrder, "Of the bspline interpolation")
        ->check(CLI::Range(0, highestOrder))
        ->option_text("0..5 [3]");
    addChoice<int>(command, "--border", options.border,
                   {{"cutoff", BORDER_CUTOFF},
                    {"constant", BORDER_CONSTANT},
                    {"replicate", BORDER_REPLICATE},
                    {"reflect", BORDER_REFLECT},
                    {"mirror", BORDER_REFLECT_101},
                    {"wrap", BORDER_WRAP}},
                   "What lies beyond the image's edge");
    command.add_option("--outside", options.outsideValue, "The value there, for cutoff and constant")
        ->option_text("VALUE [0]");
    const auto types = choicesUpTo(PixelType::UInt64);
    addChoice(command, "--pixel-type", options.pixelType, {types.begin(), types.end()}, "By default the image's own");
    command.parse_complete_callback([&command, &options] {
        if (command.count("--order") > 0 && options.interpolation != Interpolation::BSpline)
            throw Stop(ExitUsage, "--order needs --interpolation bspline");
    });
}

void addWarp(CLI::App& program) {
    const auto given = std::make_shared<WarpArguments>();
    CLI::App& command = *program.add_subcommand("warp", "Carry an image from the moving space to the fixed one");
    addPath(command, "image", given->image, "An image, a segmentation or a series")->required();
    addPath(command, "-o,--output", given->output, "The file for the result")->required();
    addPath(command, "-r,--reference", given->reference,
            "An image with the result's grid. By default that of the result folder or field, or else the image's own");
    given->mapping.addTo(command);
    addSamplingOptions(command, given->options);
    addPath(command, "--field", given->field, "Also write the mapping as one displacement field");
    addPath(command, "--jacobian", given->jacobian, "Also write its Jacobian determinant");
    addPath(command, "--save-transform", given->transformFile, "Also write it as a .tfm, .txt or .mat file");
    command.add_flag("--compress", given->compress, "Compress MetaImage, NRRD and TIFF outputs");
    addDeviceOptions(command, given->options.device);
    addMemoryOption(command, given->options.memoryBudget);
    command.callback([given] { run(*given); });
}

} // namespace cv::oclreg::app
