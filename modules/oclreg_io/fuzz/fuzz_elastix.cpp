// elastix's parameter, TransformParameters and point files. fuzz_seeds.py writes the other files that a job needs.
#include "harness.hpp"

using namespace cv::oclreg;

namespace {

struct WorkBegins {};

/// All is read, translated and checked before the first line that is not a warning.
void checkParameters(const std::string& name, const std::string& image) {
    ElastixJob job;
    job.folder = "out";
    job.device = "cpu";
    job.fixed = job.moving = {image};
    job.fixedPoints = job.movingPoints = "given.txt";
    job.parameterFiles = {name};
    job.listener = [](const cv::String&, bool warning) {
        if (!warning)
            throw WorkBegins();
    };
    try {
        runElastix(job);
    } catch (const WorkBegins&) { // NOLINT(bugprone-empty-catch)
    }
}

void transformPoints(const std::string& transform, const std::string& points) {
    TransformixJob job;
    job.folder = "out";
    job.device = "cpu";
    job.transformFile = transform;
    job.points = points;
    runTransformix(job);
}

void read(const std::string& name) {
    if (name.rfind("parameters", 0) == 0)
        checkParameters(name, name.find('2') != std::string::npos ? "2d.mha" : "3d.mha");
    else if (name.rfind("header", 0) == 0)
        transformPoints(name, "given.txt");
    else
        transformPoints("initial.txt", name);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) { // NOLINT(readability-identifier-naming)
    return readAsFile({data, size},
                      {"parameters-2.txt", "parameters-3.txt", "parameters-3.toml", "header.txt", "header.toml",
                       "points.txt", "mesh.vtk"},
                      read);
}
