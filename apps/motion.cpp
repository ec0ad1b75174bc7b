#include "commands.hpp"

#include <filesystem>
#include <map>

namespace cv::oclreg::app {

namespace {

namespace fs = std::filesystem;

struct MotionArguments {
    std::string input, output, reference, mask, table;
    MotionOptions options;
    bool compress = false, quiet = false;
};

/// out/frame_#.png gives out/frame-motion.csv.
std::string tableBeside(const std::string& output) {
    std::string stem = fs::path(output).filename().string();
    stem.resize(stem.size() - imageExtension(stem).size());
    stem.erase(std::remove(stem.begin(), stem.end(), '#'), stem.end());
    stem.erase(stem.find_last_not_of("_-. ") + 1);
    return fs::path(output).replace_filename(stem.empty() ? "motion.csv" : stem + "-motion.csv").string();
}

/// The frames of the input: numbered files, or one series.
struct FrameSource {
    explicit FrameSource(const std::string& input) {
        if (!isNumbered(input)) {
            series = readImage(input);
            streamer = std::make_shared<SeriesStreamer>(series);
            paths = {input};
            return;
        }
        StreamOptions options;
        options.queueSize = std::clamp(getNumThreads(), 2, 8);
        const auto files = std::make_shared<FileStreamer>(input, options);
        streamer = files;
        numbers = files->numbers();
        for (int64 index = 0; index < files->count(); ++index)
            paths.push_back(files->path(index));
    }

    std::shared_ptr<Streamer> streamer;
    Image series;
    std::vector<String> paths, numbers;
};

void report(const MotionArguments& given, const std::vector<FrameMotion>& motions) {
    std::map<FrameStatus, int> counts;
    for (const FrameMotion& motion : motions)
        ++counts[motion.status];
    if (const int lost = counts[FrameStatus::Lost]; lost > 0)
        throw Stop(ExitUntrusted, format("%d of %zu frames are blank or unlike the reference, and kept the last good "
                                         "transform. They are marked 'lost' in ",
                                         lost, motions.size()) +
                                      given.table);
    if (!given.quiet)
        std::printf("Corrected %zu frames, %d of them after a jump. Their motion is in %s\n", motions.size(),
                    counts[FrameStatus::Recovered], given.table.c_str());
}

void run(MotionArguments given) {
    checkFormat(given.output, Image());
    auto reference = startReading(given.reference), mask = startReading(given.mask);
    const FrameSource source(given.input);
    const auto count = static_cast<int>(source.streamer->count());
    given.options.mask = mask.get();
    if (given.table.empty())
        given.table = tableBeside(given.output);

    std::shared_ptr<FileWriter> files;
    std::shared_ptr<SeriesWriter> series;
    std::vector<String> outputs = {given.table};
    if (isNumbered(given.output)) {
        files = std::make_shared<FileWriter>(given.output, given.compress, source.numbers);
        for (int index = 0; index < count; ++index)
            outputs.push_back(files->path(index));
    } else {
        const Image first = source.streamer->read(0);
        // TIFF has no frame axis, so its pages are slices.
        const bool pages = source.series.empty() && imageExtension(given.output).rfind(".tif", 0) == 0;
        Geometry stack = first.geometry();
        stack.dims = 3;
        stack.size[2] = count;
        const Image like = !source.series.empty() ? source.series
                           : pages && first.geometry().dims == 2
                               ? Image(stack, first.pixelType(), first.channels())
                               : Image(first.geometry(), first.pixelType(), first.channels(), {{count}});
        checkFormat(given.output, like);
        series = std::make_shared<SeriesWriter>(like);
        outputs.push_back(given.output);
    }
    if (!imageExtension(given.table).empty())
        throw Stop(ExitUsage, given.table + ": the table is a CSV file, but this is the name of an image");
    std::vector<String> inputs = source.paths;
    inputs.insert(inputs.end(), {given.reference, given.mask});
    checkOutputs(outputs, inputs);

    given.options.progress = [&](const Progress&) {
        if (interrupted())
            throw Stop(ExitInterrupted,
                       files ? "interrupted; only some frames were written" : "interrupted; nothing was written");
    };
    deferInterrupts();
    const std::vector<FrameMotion> motions =
        correctMotion(source.streamer, files ? std::shared_ptr<Writer>(files) : series, reference.get(), given.options);
    if (series)
        writeImage(given.output, series->series(), given.compress);
    writeMotionTable(given.table, motions, source.numbers);
    report(given, motions);
}

} // namespace

void addMotion(CLI::App& program) {
    const auto given = std::make_shared<MotionArguments>();
    MotionOptions& options = given->options;
    CLI::App& command = *program.add_subcommand("motion", "Correct the motion in a series of frames");
    addPath(command, "frames", given->input, "A series, a stack of 2D frames, or numbered files such as 'frame_#.png'")
        ->required();
    addPath(command, "-o,--output", given->output, "A file for the corrected series, or a name with a #")->required();
    auto* reference = addPath(command, "-r,--reference", given->reference, "The image to align the frames with");
    command.add_option("--reference-frame", options.referenceFrame, "The frame to align them with, counted from 0")
        ->check(CLI::NonNegativeNumber)
        ->option_text("N [0]")
        ->excludes(reference);
    addPath(command, "--mask", given->mask, "Only where this is not 0 does the reference count");
    addChoice(command, "--transform", options.transform, choicesUpTo(TransformKind::Homography), "What to fit");
    addSamplingOptions(command, options.resampling);
    addPath(command, "--table", given->table, "The table of each frame's motion. By default OUTPUT-motion.csv");
    command.add_flag("--compress", given->compress, "Compress MetaImage, NRRD and TIFF outputs");
    addDeviceOptions(command, options.device);
    command.add_flag("-q,--quiet", given->quiet, "Print only errors");
    command.callback([given] { run(*given); });
}

} // namespace cv::oclreg::app
