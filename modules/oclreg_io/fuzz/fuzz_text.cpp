#include "harness.hpp"

#include <filesystem>

using namespace cv::oclreg;

namespace {

void read(const std::string& name) {
    if (name == "points.csv") {
        const PointList list = readPoints(name);
        writePoints("copy.csv", list);
        if (readPoints("copy.csv").points != list.points)
            std::abort();
    } else if (name == "pairs.csv") {
        readTable(name, {"fixed", "moving"});
    } else {
        readTransform(name.substr(0, name.find('/'))).map({1, 2, 3});
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) { // NOLINT(readability-identifier-naming)
    std::filesystem::create_directory("header-result");
    return readAsFile({data, size}, {"points.csv", "pairs.csv", "header.txt", "a.mat", "header-result/report.json"},
                      read);
}
