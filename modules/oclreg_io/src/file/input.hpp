#pragma once

#include <cstdio>
#include <memory>
#include <opencv2/core.hpp>
#include <string>

namespace cv::oclreg::detail {

/// Throws `cause`. The file's name is added by namingFile().
[[noreturn]] void fail(const std::string& cause);
/// Throws what errno says.
[[noreturn]] void failWithErrno(const std::string& action);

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

/// Memory that is not cleared first.
using Bytes = AutoBuffer<uchar, 1>;

/// A file that exists and is not empty.
class InputFile {
public:
    explicit InputFile(const std::string& path);

    size_t size() const { return size_; }
    /// Throws unless the file has `count` bytes from `offset` on.
    void require(size_t offset, size_t count) const;
    void read(size_t offset, size_t count, void* destination) const;
    /// At most the first `count` bytes.
    std::string head(size_t count = std::string::npos) const;

private:
    FileHandle file_;
    size_t size_ = 0;
};

/// A text file's content, with `\n` line ends. A byte order mark is dropped, and UTF-16 becomes UTF-8.
std::string readText(const std::string& path);

} // namespace cv::oclreg::detail
