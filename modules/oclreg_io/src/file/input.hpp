#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace cv::oclreg::detail {

/// Throws `cause`. The file's name is added by namingFile().
[[noreturn]] void fail(const std::string& cause);
/// Throws what errno says.
[[noreturn]] void failWithErrno(const std::string& action);

/// Logs something doubtful about a file that is read all the same.
void warn(const std::string& path, const std::string& doubt);

/// Runs `work`, and puts `path` in front of any error.
template <typename Work>
auto namingFile(const std::string& path, const Work& work) {
    try {
        return work();
    } catch (const Exception& error) {
        throw Exception(error.code, path + ": " + error.err, error.func, error.file, error.line);
    }
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

/// Memory that is not cleared first. A large block gets huge pages, which are several times quicker to touch.
class Bytes {
public:
    explicit Bytes(size_t size);
    uchar* data() const { return memory_.data; }
    size_t size() const { return size_; }

private:
    Mat memory_;
    size_t size_;
};

/// A file that exists and is not empty.
class InputFile {
public:
    explicit InputFile(const std::string& path);

    size_t size() const { return size_; }
    /// Throws unless the file has `count` bytes from `offset` on.
    void require(size_t offset, size_t count) const;
    void read(size_t offset, size_t count, void* destination) const;
    /// The stream, at `offset`, for a library that reads by itself.
    std::FILE* at(size_t offset) const;
    /// At most the first `count` bytes.
    std::string head(size_t count = std::string::npos) const;

private:
    FileHandle file_;
    size_t size_ = 0;
};

/// The regular files directly in a folder, sorted by name.
std::vector<std::filesystem::path> filesIn(const std::string& folder);

/// A text file's content, with `\n` line ends. A byte order mark is dropped, and UTF-16 becomes UTF-8.
std::string readText(const std::string& path);

} // namespace cv::oclreg::detail
