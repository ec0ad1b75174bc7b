// `oclreg elastix` and `oclreg transformix`, which take those programs' own flags, and `oclreg to-elastix`.
#include "commands.hpp"

#include <algorithm>
#include <filesystem>

namespace cv::oclreg::app {

namespace {

const char* const elastixHelp = R"(Usage: elastix -f FIXED -m MOVING -p PARAMETERS [-p ...] -out FOLDER [FLAGS]

  -f, -m          The images. For several metrics: -f0, -f1, ... and -m0, -m1, ...
  -p              A parameter file, as text or TOML. Each stage starts from the one before
  -fMask, -mMask  Masks, which may be numbered too
  -t0             A TransformParameters file to start from
  -fp, -mp        Corresponding points, or the landmarks of a SplineKernelTransform
)";

const char* const transformixHelp = R"(Usage: transformix -tp TRANSFORM -out FOLDER [FLAGS]

  -tp             A TransformParameters file
  -in             An image to resample
  -def            A file of points to map, or "all" for the deformation field
  -jac all        Write the determinant of the Jacobian
  -jacmat all     Write the whole Jacobian
)";

const char* const commonHelp = R"(  -out            The folder for the results
  -threads        CPU threads; by default all cores
  -loglevel       off, error, warning or info: how much to print
  --device        auto, cpu, gpu, opencl or opencl:N
)";

/// Pairs of a flag and a value, in any order.
class Flags {
public:
    explicit Flags(const std::vector<std::string>& words) {
        for (size_t k = 0; k < words.size(); ++k) {
            const std::string& word = words[k];
            const size_t equals = word.rfind("--", 0) == 0 ? word.find('=') : std::string::npos;
            if (word.empty() || word[0] != '-')
                throw Stop(ExitUsage, "'" + word + "' is not a flag");
            if (equals == std::string::npos && (k + 1 == words.size() || words[k + 1].empty()))
                throw Stop(ExitUsage, word + " needs a value");
            values_[word.substr(0, equals)].push_back(equals == std::string::npos ? words[++k]
                                                                                  : word.substr(equals + 1));
        }
    }

    std::vector<std::string> takeAll(const std::string& flag) {
        const auto node = values_.extract(flag);
        return node ? node.mapped() : std::vector<std::string>();
    }

    std::string take(const std::string& flag, const std::string& fallback = {}) {
        const std::vector<std::string> all = takeAll(flag);
        if (all.size() > 1)
            throw Stop(ExitUsage, flag + " is given more than once");
        return all.empty() ? fallback : all[0];
    }

    /// `-f`, or `-f0`, `-f1` and so on.
    std::vector<std::string> takeNumbered(const std::string& flag) {
        std::vector<std::string> all;
        for (std::string value = take(values_.count(flag) != 0 ? flag : flag + "0"); !value.empty();
             value = take(flag + std::to_string(all.size())))
            all.push_back(value);
        return all;
    }

    bool takeSwitch(const std::string& flag) {
        const std::string value = take(flag);
        if (!value.empty() && value != "all")
            throw Stop(ExitUsage, flag + " takes the word all");
        return !value.empty();
    }

    /// Takes the flags that both programs have. None may be left.
    void finish(ElastixOutput& job) {
        job.folder = take("-out");
        job.device = take("--device", job.device);
        take("-priority");
        int threads = 0;
        if (const std::string text = take("-threads", take("--threads"));
            !text.empty() && (!CLI::detail::lexical_cast(text, threads) || threads < 1))
            throw Stop(ExitUsage, "-threads takes a positive whole number");
        if (threads > 0)
            setNumThreads(std::min(threads, mostThreads));
        const std::string level = take("-loglevel", "info");
        if (level != "info" && level != "warning" && level != "error" && level != "off")
            throw Stop(ExitUsage, "-loglevel is off, error, warning or info");
        job.listener = [level](const String& line, bool warning) {
            if (level == "info" || (warning && level == "warning"))
                std::fprintf(warning ? stderr : stdout, "%s\n", line.c_str());
        };
        if (!values_.empty())
            throw Stop(ExitUsage, "the flag " + values_.begin()->first + " is unknown. Run with --help for the flags.");
        if (job.folder.empty())
            throw Stop(ExitUsage, "-out is required. Run with --help for the flags.");
    }

private:
    std::map<std::string, std::vector<std::string>> values_;
};

void elastix(Flags flags) {
    ElastixJob job;
    job.fixed = flags.takeNumbered("-f");
    job.moving = flags.takeNumbered("-m");
    job.fixedMasks = flags.takeNumbered("-fMask");
    job.movingMasks = flags.takeNumbered("-mMask");
    job.parameterFiles = flags.takeAll("-p");
    job.initial = flags.take("-t0");
    job.fixedPoints = flags.take("-fp", flags.take("-ipp"));
    job.movingPoints = flags.take("-mp");
    flags.finish(job);
    if (job.fixed.empty() || job.moving.empty() || job.parameterFiles.empty())
        throw Stop(ExitUsage, "-f, -m and -p are required");
    const auto starting = std::async(std::launch::async, startDevice, job.device);
    runElastix(job);
}

void transformix(Flags flags) {
    TransformixJob job;
    job.transformFile = flags.take("-tp");
    job.image = flags.take("-in");
    job.points = flags.take("-def", flags.take("-ipp"));
    job.field = job.points == "all";
    if (job.field)
        job.points.clear();
    job.jacobian = flags.takeSwitch("-jac");
    job.jacobianMatrices = flags.takeSwitch("-jacmat");
    flags.finish(job);
    if (job.transformFile.empty())
        throw Stop(ExitUsage, "-tp is required");
    const auto starting = std::async(std::launch::async, startDevice, job.device);
    runTransformix(job);
}

} // namespace

bool runAsElastix(int argc, char** argv) {
    const auto isOurs = [](const std::string& name) { return name == "elastix" || name == "transformix"; };
    const int named = argc > 0 && isOurs(std::filesystem::path(argv[0]).stem().string()) ? 0 : 1;
    if (named >= argc || (named == 1 && !isOurs(argv[1])))
        return false;
    const std::string name = std::filesystem::path(argv[named]).stem().string();
    const std::vector<std::string> words(argv + named + 1, argv + argc);
    const std::string first = words.empty() ? "" : words[0];
    if (first == "--help" || first == "-help" || first == "-h")
        std::printf("%s%s", name == "elastix" ? elastixHelp : transformixHelp, commonHelp);
    else if (first == "--version" || first == "--extended-version")
        std::printf("%s version: 5.0.1 (the interface of oclreg " OCLREG_VERSION ")\n", name.c_str());
    else
        (name == "elastix" ? elastix : transformix)(Flags(words));
    return true;
}

void addElastix(CLI::App& program) {
    // These two only appear in the help: runAsElastix() takes their calls.
    program.add_subcommand("elastix", "Register as elastix does, with its flags and files");
    program.add_subcommand("transformix", "Apply a transform as transformix does");

    struct Arguments {
        std::string transform, reference, folder;
    };
    const auto given = std::make_shared<Arguments>();
    CLI::App& command = *program.add_subcommand("to-elastix", "Write a result as TransformParameters files");
    addPath(command, "transform", given->transform, "A result folder, an ITK or ANTs file, or a field")->required();
    addPath(command, "-o,--output", given->folder, "The folder for the files")->required();
    addPath(command, "-r,--reference", given->reference, "The fixed image. A result folder needs none");
    command.callback([given] {
        Geometry fixed, moving;
        if (!given->reference.empty())
            fixed = readImage(given->reference).geometry();
        else if (std::filesystem::is_directory(given->transform))
            readResultGrids(given->transform, fixed, moving);
        else
            throw Stop(ExitUsage, "give the fixed image with -r");
        std::printf("%s\n", writeElastixTransform(given->folder, readTransform(given->transform), fixed).c_str());
    });
}

} // namespace cv::oclreg::app
