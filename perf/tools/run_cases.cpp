// Registers the pairs of a cases.csv, and prints accuracy, time and memory in one table.
#include "choices.hpp"
#include "context/launcher.hpp"

#include <algorithm>
#include <atomic>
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

/// The mean distance under the field, whose edge is repeated for a landmark outside it.
double landmarkError(const Case& pair, const Image& field) {
    const std::vector<Vec3d> fixed = readPoints(pair.fixedTruth).points, moving = readPoints(pair.movingTruth).points;
    if (fixed.empty() || fixed.size() != moving.size())
        CV_Error(Error::StsBadArg, "the two point files need the same number of points");
    const Geometry& grid = field.geometry();
    const Transform transform = Transform::field(field);
    double sum = 0;
    for (size_t i = 0; i < fixed.size(); ++i) {
        Vec4d index = grid.worldToIndex() * Vec4d(fixed[i][0], fixed[i][1], fixed[i][2], 1);
        for (int axis = 0; axis < grid.dims; ++axis)
            index[axis] = std::clamp(index[axis], 0.0, grid.size[axis] - 1.0);
        const Vec3d inside((grid.indexToWorld() * index).val);
        sum += norm(fixed[i] + transform.map(inside) - inside - moving[i]);
    }
    return sum / static_cast<double>(fixed.size());
}

Mat labelsOf(const Image& image) {
    const Mat stored = image.mat();
    Mat labels(stored.dims, stored.size.p, CV_32S);
    if (image.pixelType() == PixelType::Int64 || image.pixelType() == PixelType::UInt64)
        std::copy_n(stored.ptr<int64_t>(), stored.total(), labels.ptr<int>());
    else
        stored.convertTo(labels, CV_32S);
    return labels;
}

double meanDice(const Case& pair, const Image& field) {
    const Image fixed = readImage(pair.fixedTruth);
    ResampleOptions options;
    options.interpolation = Interpolation::Nearest;
    options.device = "cpu";
    const Mat a = labelsOf(fixed);
    const Mat b = labelsOf(resample(readImage(pair.movingTruth), Transform::field(field), fixed.geometry(), options));

    const auto slots = static_cast<unsigned>(*std::max_element(pair.labels.begin(), pair.labels.end())) + 1;
    std::vector<double> sizes(slots + 1), shared(slots + 1); // The last slot takes all other labels.
    for (size_t i = 0, count = a.total(); i < count; ++i) {
        const unsigned p = std::min(a.ptr<unsigned>()[i], slots), q = std::min(b.ptr<unsigned>()[i], slots);
        ++sizes[p];
        ++sizes[q];
        shared[p] += p == q ? 2 : 0;
    }
    double sum = 0;
    for (const int label : pair.labels)
        sum += shared.at(label) / sizes.at(label);
    return sum / static_cast<double>(pair.labels.size());
}

/// By central differences, one-sided at the edges, so that it does not rest on the library's own Jacobian.
double foldedPercent(const Image& field) {
    const Geometry& grid = field.geometry();
    const Matx33f axes = grid.indexToWorld().get_minor<3, 3>(0, 0);
    const float handedness = determinant(axes) > 0 ? 1 : -1;
    const Mat values = field.mat();
    const int dims = grid.dims;
    const Vec<ptrdiff_t, 3> stride(dims, ptrdiff_t{dims} * grid.size[0], ptrdiff_t{dims} * grid.size[0] * grid.size[1]);
    std::atomic<size_t> folded{0};
    parallel_for_(Range(0, grid.size[1] * grid.size[2]), [&](const Range& rows) {
        for (int row = rows.start; row < rows.end; ++row)
            for (Vec3i at(0, row % grid.size[1], row / grid.size[1]); at[0] < grid.size[0]; ++at[0]) {
                const float* centre = values.ptr<float>() + row * stride[1] + at[0] * stride[0];
                Matx33f moved = axes;
                for (int axis = 0; axis < dims; ++axis) {
                    const int back = at[axis] > 0 ? 1 : 0, on = at[axis] + 1 < grid.size[axis] ? 1 : 0;
                    const float scale = back + on == 2 ? 0.5F : 1;
                    for (int c = 0; c < dims; ++c)
                        moved(c, axis) += scale * (centre[c + on * stride[axis]] - centre[c - back * stride[axis]]);
                }
                if (!(determinant(moved) * handedness > 0))
                    ++folded;
            }
    });
    return 100 * static_cast<double>(folded) / static_cast<double>(grid.total());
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
    std::printf("%-17s %-11s %-5s %8.4f %8.4f %-8s %8.3f %8s %8.0f %9.0f  %s\n", pair.name.c_str(),
                nameOf(pair.transform).c_str(), landmarks ? "error" : "dice",
                landmarks ? landmarkError(pair, field) : meanDice(pair, field), foldedPercent(field),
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
