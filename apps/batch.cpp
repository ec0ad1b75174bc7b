#include "commands.hpp"

#include <filesystem>

namespace cv::oclreg::app {

namespace {

struct BatchArguments {
    std::string list, folder;
    BatchOptions options;
    bool quiet = false;
};

void parseShard(const std::string& text, BatchOptions& options) {
    const std::vector<std::string> parts = CLI::detail::split(text, '/');
    const auto isNumber = [](const std::string& part) {
        return !part.empty() && part.size() < 10 && part.find_first_not_of("0123456789") == std::string::npos;
    };
    if (parts.size() != 2 || !isNumber(parts[0]) || !isNumber(parts[1]) || std::stoi(parts[1]) == 0 ||
        std::stoi(parts[0]) > std::stoi(parts[1]))
        throw CLI::ValidationError("--shard", "'" + text + "' is not I/N with I from 0 to N - 1, or from 1 to N");
    options.shard = std::stoi(parts[0]);
    options.shards = std::stoi(parts[1]);
}

void run(BatchArguments given) {
    const std::vector<BatchPair> pairs = readPairs(given.list);
    std::map<PairStatus, int> counts;
    int ended = 0, resumed = 0;
    given.options.otherInputs = {given.list};
    given.options.onPair = [&](const PairReport& report) {
        ++ended;
        ++counts[report.status];
        resumed += report.resumed ? 1 : 0;
        const std::string line = report.pair.name + ": " + nameOf(report.status);
        if (report.status != PairStatus::Success)
            std::fprintf(stderr, "%s. %s\n", line.c_str(), report.message.c_str());
        else if (!given.quiet && !report.resumed)
            std::printf("%s on %s in %.2f s\n", line.c_str(), report.device.c_str(), report.seconds);
        std::fflush(stdout);
    };
    given.options.interruptCheck = [] {
        if (interrupted())
            throw Stop(ExitInterrupted, "interrupted; the same command will resume");
    };
    deferInterrupts();
    registerBatch(pairs, given.folder, given.options);

    const int errors = counts[PairStatus::Error], failures = counts[PairStatus::Failure];
    const std::string outcome =
        format("%d of %d pairs succeeded (failures: %d, errors: %d, done in an earlier run: %d). See ",
               counts[PairStatus::Success], ended, failures, errors, resumed) +
        (std::filesystem::path(given.folder) / "summary.csv").string();
    if (errors + failures > 0)
        throw Stop(errors > 0 ? ExitError : ExitUntrusted, outcome);
    if (!given.quiet)
        std::puts(outcome.c_str());
}

} // namespace

void addBatch(CLI::App& program) {
    const auto given = std::make_shared<BatchArguments>();
    BatchOptions& options = given->options;
    CLI::App& command = *program.add_subcommand("batch", "Register a list of pairs, and resume where a run left off");
    addPath(command, "pairs", given->list,
            "A table with the columns fixed and moving, and any of name, fixed_mask, moving_mask and transform")
        ->required();
    addPath(command, "-o,--output", given->folder, "The folder for the results and summary.csv")->required();
    addMethodOptions(command, options.registration);
    command.add_option("--device", options.devices, "Where to compute, such as opencl:0,opencl:1. auto is every GPU")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("NAME[,NAME...] [auto]");
    command.add_option("-j,--jobs", options.jobs, "The pairs that each device registers at once")
        ->check(CLI::Range(1, 256))
        ->option_text("N [1]");
    addThreadsOption(command);
    addMemoryOption(command, options.registration.memoryBudget);
    command
        .add_option_function<std::string>(
            "--shard", [&options](const std::string& text) { parseShard(text, options); },
            "Do only every Nth pair. I runs from 0 to N - 1, or from 1 to N")
        ->option_text("I/N");
    command.add_flag("--redo", options.redo, "Register finished pairs again");
    command.add_flag("-q,--quiet", given->quiet, "Print only errors");
    command.callback([given] { run(*given); });
}

} // namespace cv::oclreg::app
