// `oclreg info` and `oclreg convert`.
#include "commands.hpp"
#include "describe.hpp"

#include <filesystem>

namespace cv::oclreg::app {

namespace {

/// A displacement field counts as an image.
bool namesTransform(const std::filesystem::path& path) {
    const std::string extension = CLI::detail::to_lower(path.extension().string());
    std::error_code ignored;
    return extension == ".tfm" || extension == ".txt" || extension == ".toml" || extension == ".mat" ||
           extension == ".h5" || std::filesystem::exists(path / "report.json", ignored);
}

struct ConvertArguments {
    std::string input, output;
    bool compress = false;
};

void convert(const ConvertArguments& given) {
    checkOutput(given.output, {given.input});
    if (namesTransform(given.input) || namesTransform(given.output)) {
        const Transform transform = readTransform(given.input);
        deferInterrupts();
        writeTransform(given.output, transform);
        return;
    }
    checkFormat(given.output, Image());
    const Image image = readImage(given.input);
    deferInterrupts();
    writeImage(given.output, image, given.compress);
}

} // namespace

void addFileCommands(CLI::App& program) {
    const auto given = std::make_shared<ConvertArguments>();
    CLI::App& info =
        *program.add_subcommand("info", "Print the grid and the values of an image, or describe a transform");
    addPath(info, "file", given->input, "An image, a DICOM folder, a transform or a result folder")->required();
    info.callback([given] {
        namesTransform(given->input) ? printTransform(readTransform(given->input))
                                     : printImage(readImage(given->input));
    });

    CLI::App& command = *program.add_subcommand("convert", "Write an image or a transform in another format");
    addPath(command, "input", given->input, "An image, a DICOM folder, a transform or a result folder")->required();
    addPath(command, "output", given->output, "The new file; its extension gives the format")->required();
    command.add_flag("--compress", given->compress, "Compress MetaImage, NRRD and TIFF");
    addThreadsOption(command);
    command.callback([given] { convert(*given); });
}

} // namespace cv::oclreg::app
