// What the fuzzers share. An input is one digit, which picks a file name, and then the file's content.
#pragma once

#include "opencv2/oclreg_io.hpp"

#include <cstdlib>
#include <fstream>
#include <opencv2/core/utils/logger.hpp>

/// Writes the input as one of `names` in the working directory, and calls `read` with that name.
/// The only error allowed is a cv::Exception that names the file.
template <typename Read>
int readAsFile(std::string input, const std::vector<std::string>& names, const Read& read) {
    if (input.empty())
        return 0;
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    cv::setNumThreads(1);
    const std::string& name = names[static_cast<uchar>(input[0] - '0') % names.size()];
    // A header may name another file, which must lie in the working directory too. Only comments keep their slashes.
    if (name.find("header") != std::string::npos)
        for (size_t at = input.find('/'); at != std::string::npos; at = input.find('/', at + 1)) {
            if (input.compare(at, 3, "// ") == 0)
                ++at;
            else
                input[at] = '_';
        }
    std::ofstream(name, std::ios::binary) << input.substr(1);
    try {
        read(name);
    } catch (const cv::Exception& error) {
        if (error.err.find(name.substr(0, name.find('/'))) == std::string::npos)
            throw;
    }
    return 0;
}
