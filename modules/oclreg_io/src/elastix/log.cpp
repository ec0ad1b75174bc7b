#include "log.hpp"

#include "../file/output.hpp"
#include "opencv2/oclreg_io/images.hpp"

namespace cv::oclreg::detail {

ElastixLog::ElastixLog(const ElastixOutput& output, std::vector<String> inputs)
    : output_(output), inputs_(std::move(inputs)) {
    createFolder(output.folder);
}

void ElastixLog::record(const std::string& name, const std::function<void()>& work) {
    const std::string path = pathFor(name);
    const int64 start = getTickCount();
    try {
        work();
    } catch (const Exception& error) {
        writeFile(path, text_ + "ERROR: " + error.err + "\n");
        throw;
    }
    say(format("Total time elapsed: %.2fs.", static_cast<double>(getTickCount() - start) / getTickFrequency()));
    writeFile(path, text_);
}

void ElastixLog::warn(const std::string& line) {
    if (warnings_.insert(line).second)
        add("WARNING: " + line, true);
}

void ElastixLog::add(const std::string& line, bool warning) {
    text_ += line + "\n";
    if (output_.listener)
        output_.listener(line, warning);
}

std::string ElastixLog::pathFor(const std::string& name) const {
    // Made generic, a path has no doubled slash, which elastix would read as the start of a comment.
    std::string path = (std::filesystem::path(output_.folder) / name).generic_string();
    checkOutput(path, inputs_);
    return path;
}

} // namespace cv::oclreg::detail
