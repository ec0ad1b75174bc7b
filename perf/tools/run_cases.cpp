// Registers the pairs of a cases.csv, and prints accuracy, time and memory in one table.
#include "choices.hpp"
#include "context/launcher.hpp"
#include "scores.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

using namespace cv;
using namespace cv::oclreg;
namespace fs = std::filesystem;

namespace {

struct Settings {
    std::string table, fieldFolder;
    std::vector<std::string> names;
    RegistrationOptions options;
    bool transformGiven = false, swap = false, stages = false;
    int repeat = 0;
};

/// The truth is a pair of label images if there are labels, and otherwise a pair of point files.
struct Case {
    std::string name, fixed, moving, fixedTruth, movingTruth;
    TransformKind transform = TransformKind::Deformable;
    std::vector<int> labels;
};

TransformKind transformNamed(const std::string& name) {
    for (const auto& [known, kind] : app::choicesUpTo(TransformKind::Deformable))
        if (known == name)
            return kind;
    CV_Error(Error::StsBadArg, "no kind of transform is called '" + name + "'");
}

std::vector<Case> readCases(const Settings& settings) {
    const Table table =
        readTable(settings.table, {"name", "transform", "fixed", "moving", "fixed_truth", "moving_truth", "labels"});
    std::set<std::string> missing(settings.names.begin(), settings.names.end());
    std::vector<Case> cases;
    for (const Table::Row& row : table.rows) {
        const auto cell = [&](const char* column) { return row.cells[table.find(column)]; };
        const auto path = [&](const char* column) { return fs::path(settings.table).replace_filename(cell(column)); };
        const std::string name = cell("name");
        bool wanted = settings.names.empty();
        for (const std::string& given : settings.names)
            if (name == given || name.rfind(given + "-", 0) == 0) {
                missing.erase(given);
                wanted = true;
            }
        if (!wanted)
            continue;
        std::istringstream labels(cell("labels"));
        Case pair{name,
                  path("fixed"),
                  path("moving"),
                  path("fixed_truth"),
                  path("moving_truth"),
                  settings.transformGiven ? settings.options.transform : transformNamed(cell("transform")),
                  {std::istream_iterator<int>(labels), std::istream_iterator<int>()}};
        if (settings.swap) {
            std::swap(pair.fixed, pair.moving);
            std::swap(pair.fixedTruth, pair.movingTruth);
        }
        cases.push_back(pair);
    }
    if (!missing.empty())
        CV_Error(Error::StsBadArg, settings.table + " has no case called '" + *missing.begin() + "'");
    return cases;
}

void resetPeakHostMemory() {
    std::ofstream("/proc/self/clear_refs") << "5";
}

double peakHostMegabytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

/// A copy that no device has seen, so that the upload is timed.
Image freshCopy(const Image& image) {
    Image copy(image.geometry(), image.pixelType(), image.channels(), image.frameAxes());
    image.mat().copyTo(copy.mat(Access::Overwrite));
    return copy;
}

void printStages(const RegistrationResult& result) {
    for (const StageReport& stage : result.stages)
        std::printf("    %-12s %-25s %d levels %4d iterations  cost %10.5f to %10.5f  %-15s %8.4f s\n",
                    stage.name.c_str(), stage.metric.c_str(), stage.levels, stage.iterations, stage.initialCost,
                    stage.finalCost, nameOf(stage.stopReason).c_str(), stage.seconds);
    std::printf("    Jacobian %.3f to %.3f. %s\n", result.minJacobian, result.maxJacobian, result.reason.c_str());
}

void runCase(const Case& pair, const Settings& settings) {
    const Image fixed = readImage(pair.fixed), moving = readImage(pair.moving);
    RegistrationOptions options = settings.options;
    options.transform = pair.transform;

    RegistrationResult result;
    std::vector<double> seconds;
    for (int run = 0; run <= settings.repeat; ++run) {
        result = RegistrationResult();
        const Image fixedCopy = freshCopy(fixed), movingCopy = freshCopy(moving);
        resetPeakHostMemory();
        oclreg::detail::resetPeakDeviceBytes();
        const int64 start = getTickCount();
        result = registerImages(fixedCopy, movingCopy, options);
        seconds.push_back(static_cast<double>(getTickCount() - start) / getTickFrequency());
    }
    const double hostMegabytes = peakHostMegabytes();
    const double deviceMegabytes = static_cast<double>(oclreg::detail::peakDeviceBytes()) / 1e6;
    std::sort(seconds.begin() + 1, seconds.end());
    const std::string warm = settings.repeat > 0 ? format("%.4f", seconds[1 + settings.repeat / 2]) : "-";

    const Image field = toField(result.transform, fixed.geometry(), "cpu");
    if (!settings.fieldFolder.empty())
        writeImage((fs::path(settings.fieldFolder) / (pair.name + ".nii")).string(), field);
    const bool landmarks = pair.labels.empty();
    const double accuracy =
        landmarks ? bench::landmarkError(field, readPoints(pair.fixedTruth).points, readPoints(pair.movingTruth).points)
                  : bench::meanDice(field, readImage(pair.fixedTruth), readImage(pair.movingTruth), pair.labels);
    std::printf("%-17s %-11s %-5s %8.4f %8.4f %-8s %8.3f %8s %8.0f %9.0f  %s\n", pair.name.c_str(),
                nameOf(pair.transform).c_str(), landmarks ? "error" : "dice", accuracy, bench::foldedPercent(field),
                nameOf(result.verdict).c_str(), seconds[0], warm.c_str(), hostMegabytes, deviceMegabytes,
                result.device.c_str());
    if (settings.stages)
        printStages(result);
}

int runCases(const Settings& settings) {
    const std::vector<Case> cases = readCases(settings);
    std::printf("%-17s %-11s %-14s %8s %-8s %8s %8s %8s %9s  %s\n", "case", "transform", "accuracy", "folded%",
                "verdict", "first_s", "warm_s", "host_MB", "device_MB", "device");
    int status = 0;
    for (const Case& pair : cases) {
        try {
            runCase(pair, settings);
        } catch (const Exception& error) {
            std::printf("%-17s error: %s\n", pair.name.c_str(), error.err.c_str());
            status = 1;
        }
        std::fflush(stdout);
    }
    return status;
}

} // namespace

int main(int argc, char** argv) try {
    Settings settings;
    CLI::App command("Registers the pairs of a table of cases, and prints accuracy, time and memory");
    command.add_option("table", settings.table, "CSV: name,transform,fixed,moving,fixed_truth,moving_truth,labels")
        ->required();
    command.add_option("names", settings.names, "Cases to run; `heart` also picks `heart-001`. By default all");
    app::addDeviceOptions(command, settings.options.device);
    app::addMethodOptions(command, settings.options);
    command.get_option("--transform")->option_text("KIND")->description("What to fit, in place of the table's kind");
    command.add_option("--repeat", settings.repeat, "Runs after the first, whose median is the warm time")
        ->check(CLI::NonNegativeNumber);
    command.add_flag("--swap", settings.swap, "Exchange the fixed and moving images");
    command.add_flag("--stages", settings.stages, "Print what each stage did");
    command.add_option("--fields", settings.fieldFolder, "A folder that receives each case's field as NAME.nii")
        ->check(CLI::ExistingDirectory);
    CLI11_PARSE(command, argc, argv);
    settings.transformGiven = command.count("--transform") > 0;
    return runCases(settings);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
