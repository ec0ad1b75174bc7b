#include "file/file_set.hpp"
#include "file/input.hpp"
#include "image/dicom_scan.hpp"
#include "image/formats.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "result/report.hpp"

#include <unistd.h>

namespace cv::oclreg {

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> seriesFilesIn(const std::string& folder) {
    return detail::namingFile(folder, [&] {
        std::vector<fs::path> files;
        for (const fs::path& file : detail::filesIn(folder))
            if (detail::isDicom(file.string()))
                files.push_back(file);
        return files;
    });
}

std::vector<fs::path> filesRead(const std::string& input) {
    std::error_code ignored;
    if (!fs::exists(input, ignored))
        return {};
    if (!fs::is_directory(input, ignored))
        return detail::filesOf(input, true);
    if (!fs::exists(fs::path(input) / detail::reportName, ignored)) // A DICOM series.
        return seriesFilesIn(input);
    const std::vector<std::string> chain = detail::readReport(input).chain;
    std::vector<fs::path> files(chain.begin(), chain.end());
    files.push_back(fs::path(input) / detail::reportName);
    return files;
}

void checkWritable(const fs::path& path) {
    std::error_code error;
    const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
    if (fs::exists(target, error) && !fs::is_regular_file(target, error))
        detail::fail("cannot be replaced: it is not a regular file");
    if (access((target.parent_path() / ".").c_str(), W_OK) != 0)
        detail::failWithErrno("its folder cannot be written to");
}

} // namespace

void checkOutput(const String& path, const std::vector<String>& inputs) {
    checkOutputs({path}, inputs);
}

void checkOutputs(const std::vector<String>& paths, const std::vector<String>& inputs) {
    detail::FileSet replaced;
    for (const String& path : paths)
        for (const fs::path& output : detail::filesOf(path, false)) {
            detail::namingFile(output.string(), [&] { checkWritable(output); });
            replaced.add(output);
        }
    if (replaced.empty())
        return;
    for (const String& input : inputs)
        for (const fs::path& file : filesRead(input))
            if (const fs::path* output = replaced.find(file))
                detail::fail(output->string() + ": writing it would overwrite the input " + input);
}

} // namespace cv::oclreg
