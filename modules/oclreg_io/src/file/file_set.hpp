#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <sys/stat.h>

namespace cv::oclreg::detail {

/// Existing files, known by what fs::equivalent() compares, which is the same through any link or mount.
class FileSet {
public:
    /// Does nothing if there is no such file.
    void add(const std::filesystem::path& path) {
        if (const auto identity = identityOf(path))
            files_.emplace(*identity, path);
    }
    bool empty() const { return files_.empty(); }
    /// The path under which the same file was added, or null.
    const std::filesystem::path* find(const std::filesystem::path& path) const {
        const auto identity = identityOf(path);
        const auto found = identity ? files_.find(*identity) : files_.end();
        return found == files_.end() ? nullptr : &found->second;
    }

private:
    using Identity = std::pair<dev_t, ino_t>;

    static std::optional<Identity> identityOf(const std::filesystem::path& path) {
        struct stat status {};
        if (stat(path.c_str(), &status) != 0)
            return std::nullopt;
        return Identity(status.st_dev, status.st_ino);
    }

    std::map<Identity, std::filesystem::path> files_;
};

} // namespace cv::oclreg::detail
