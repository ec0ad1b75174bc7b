#pragma once

#include <cstdlib>
#include <string>

namespace cv::oclreg::detail {

/// An environment variable, or an empty string.
inline std::string environment(const char* name) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
    return value ? value : "";
}

} // namespace cv::oclreg::detail
