// Compiled programs on disk, shared between processes.
#pragma once

#include <opencv2/core/cvdef.h>
#include <string>

namespace cv::oclreg::detail {

/// One entry of the cache. A cache that is off, unwritable or damaged only costs the time of a build.
class CV_EXPORTS CachedBinary {
public:
    /// `key` is everything that the binary depends on. `label` starts the file's name.
    CachedBinary(const std::string& label, const std::string& key);

    /// Empty if there is no whole entry.
    std::string load() const;
    /// Replaces the entry atomically.
    void store(const std::string& binary) const;

private:
    std::string path_;
};

} // namespace cv::oclreg::detail
