#include "commands.hpp"
#include "context/selection.hpp"

#include <atomic>
#include <csignal>

namespace cv::oclreg::app {

namespace {

std::atomic<bool> signalled{false};

void run(int argc, char** argv) {
    CLI::App program("Registers and resamples 2D and 3D images, on a GPU or on the CPU", "oclreg");
    program.set_version_flag("--version", "oclreg " OCLREG_VERSION ", with OpenCV " + getVersionString());
    program.require_subcommand(0, 1);
    addRegister(program);
    addBatch(program);
    addMotion(program);
    addWarp(program);
    addPoints(program);
    addFileCommands(program);
    addDevices(program);
    addElastix(program);
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return;
    } catch (const CLI::ParseError& error) {
        throw Stop(ExitUsage, std::string(error.what()) + "\nRun with --help for the options.");
    }
    if (program.get_subcommands().empty())
        throw Stop(ExitUsage, "a command is required\n\n" + program.help());
}

int complain(const char* message, ExitStatus status) {
    std::fprintf(stderr, "oclreg: %s\n", message);
    return status;
}

} // namespace

std::future<Image> startReading(const std::string& path) {
    return std::async(path.empty() ? std::launch::deferred : std::launch::async,
                      [path] { return path.empty() ? Image() : readImage(path); });
}

void startDevice(const std::string& device) {
    if (device != "auto" && device != "cpu")
        detail::contextFor(device);
}

void deferInterrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) { signalled = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() {
    return signalled;
}

} // namespace cv::oclreg::app

int main(int argc, char** argv) {
    using namespace cv::oclreg::app;
    std::signal(SIGXFSZ, SIG_IGN); // A file size limit then fails the write, which cleans up.
    try {
        if (!runAsElastix(argc, argv))
            run(argc, argv);
        return 0;
    } catch (const Stop& stop) {
        return complain(stop.what(), stop.status);
    } catch (const cv::Exception& error) {
        return complain(error.err.c_str(), ExitError);
    } catch (const std::bad_alloc&) {
        return complain("out of memory", ExitError);
    } catch (const std::exception& error) {
        return complain(error.what(), ExitError);
    }
}
