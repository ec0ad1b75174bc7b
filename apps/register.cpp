#include "commands.hpp"

#include <filesystem>
#include <unistd.h>

namespace cv::oclreg::app {

namespace {

struct RegisterArguments {
    std::string folder, fixedMask, movingMask, initial;
    LandmarkFiles landmarks;
    RegistrationOptions options;
    SaveOptions saving;
    bool quiet = false;
};

/// One line on a terminal, which is wiped at the end.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) != 0) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (!line_.empty())
            std::fputs("\r\x1B[K", stderr);
    }

    void show(const Progress& progress) {
        constexpr int width = 30;
        const std::string filled(std::clamp(cvRound(progress.fraction * width), 0, width), '#');
        const std::string line =
            format("\r[%-*s] %3.0f%% %s\x1B[K", width, filled.c_str(), 100 * progress.fraction, progress.stage.c_str());
        if (visible_ && line != line_)
            std::fputs((line_ = line).c_str(), stderr);
    }

private:
    bool visible_;
    std::string line_;
};

RegistrationResult readAndRegister(const RegisterArguments& given) {
    RegistrationOptions options = given.options;
    auto fixedFile = startReading(given.saving.fixedPath), movingFile = startReading(given.saving.movingPath);
    auto fixedMask = startReading(given.fixedMask), movingMask = startReading(given.movingMask);
    startDevice(options.device);
    const Image fixed = fixedFile.get(), moving = movingFile.get();
    options.fixedMask = fixedMask.get();
    options.movingMask = movingMask.get();
    if (!given.initial.empty())
        options.initial = readTransform(given.initial);
    if (given.landmarks.given()) {
        const auto [from, to] = given.landmarks.read();
        if (from.dims < fixed.geometry().dims)
            throw Stop(ExitError, given.landmarks.fixed + ": the images are 3D, but the points have no z column");
        options.fixedLandmarks = from.points;
        options.movingLandmarks = to.points;
    }
    prepareResultFolder(given.folder, options.transform, given.saving);

    ProgressBar bar(!given.quiet);
    options.progress = [&](const Progress& progress) {
        bar.show(progress);
        return !interrupted();
    };
    deferInterrupts();
    return registerImages(fixed, moving, options);
}

void run(RegisterArguments given) {
    given.saving.otherInputs = {given.fixedMask, given.movingMask, given.initial, given.landmarks.fixed,
                                given.landmarks.moving};
    given.saving.device = given.options.device;
    given.saving.memoryBudget = given.options.memoryBudget;
    const RegistrationResult result = readAndRegister(given);
    if (interrupted())
        throw Stop(ExitInterrupted, "interrupted; nothing was written");
    saveResult(result, given.folder, given.saving);

    const std::string overlay = (std::filesystem::path(given.folder) / "overlay.png").string();
    if (result.verdict != Verdict::Success)
        throw Stop(ExitUntrusted,
                   "the registration failed. " + result.reason + "\nIts best estimate is saved: see " + overlay);
    if (!given.quiet)
        std::printf("Registered on %s in %.2f s. %s\nBefore and after: %s\n", result.device.c_str(), result.seconds,
                    result.reason.c_str(), overlay.c_str());
}

} // namespace

void addRegister(CLI::App& program) {
    const auto given = std::make_shared<RegisterArguments>();
    CLI::App& command = *program.add_subcommand("register", "Align a moving image with a fixed one");
    addPath(command, "fixed", given->saving.fixedPath, "The image that stays")->required();
    addPath(command, "moving", given->saving.movingPath, "The image that is moved onto it")->required();
    addPath(command, "-o,--output", given->folder, "The folder for the result")->required();
    addMethodOptions(command, given->options);
    addPath(command, "--fixed-mask", given->fixedMask, "Only where this is not 0 does the fixed image count");
    addPath(command, "--moving-mask", given->movingMask, "The same for the moving image");
    addPath(command, "--initial", given->initial, "A transform to start from, in place of the search");
    given->landmarks.addTo(command);
    addPath(command, "--field", given->saving.fieldPath, "Also write the whole mapping as one displacement field");
    addDeviceOptions(command, given->options.device);
    addMemoryOption(command, given->options.memoryBudget);
    command.add_flag("-q,--quiet", given->quiet, "Print only errors");
    command.callback([given] { run(*given); });
}

} // namespace cv::oclreg::app
