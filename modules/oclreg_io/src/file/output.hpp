#pragma once

#include "input.hpp"

#include <functional>
#include <mutex>
#include <vector>

namespace cv::oclreg::detail {

/// What is copied or compressed at a time: it fits a core's cache.
constexpr size_t chunkBytes = size_t{1} << 19;

/// Copies `count` values of `size` bytes (1, 2, 4 or 8). Steps are in values.
void copyValues(const uchar* from, size_t fromStep, uchar* to, size_t toStep, size_t count, size_t size);

/// A part of a file's content: borrowed bytes, or every `step`th value of them, which picks one channel.
struct Run {
    Run(std::string_view bytes) : Run(bytes.data(), bytes.size()) {}
    Run(const std::string& bytes) : Run(bytes.data(), bytes.size()) {}
    Run(const void* data, size_t count, size_t valueSize = 1, size_t step = 1)
        : data(static_cast<const uchar*>(data)), count(count), valueSize(valueSize), step(step) {}

    /// The bytes in one piece, gathered in `scratch` if need be.
    std::string_view bytes(std::string& scratch) const;

    const uchar* data;
    size_t count, valueSize, step;
};

/// The same content, in runs of at most chunkBytes.
std::vector<Run> inChunks(const std::vector<Run>& content);

/// Files that are written under temporary names, from any thread, and take their places together.
class OutputFiles {
public:
    OutputFiles() = default;
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    /// Removes what was not committed.
    ~OutputFiles();

    void write(const std::string& path, const std::vector<Run>& content);
    /// The same, for a library that writes by itself, and may read back.
    void writeWith(const std::string& path, const std::function<void(std::FILE*)>& fill);
    /// Renames the files in the order in which they were begun.
    void commit();

private:
    struct Pending {
        std::filesystem::path temporary, target;
    };
    std::mutex mutex_;
    std::vector<Pending> pending_;
};

/// Creates a folder and its parents, if need be, and names it in any error.
void createFolder(const std::filesystem::path& folder);

/// Creates or replaces one file, and names it in any error.
void writeFile(const std::string& path, const std::string& content);

} // namespace cv::oclreg::detail
