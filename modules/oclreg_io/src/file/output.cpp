#include "output.hpp"

#include <cstring>
#include <random>

namespace cv::oclreg::detail {

namespace fs = std::filesystem;

namespace {

template <size_t Size>
void copyValuesOf(const uchar* from, size_t fromStep, uchar* to, size_t toStep, size_t count) {
    for (size_t i = 0; i < count; ++i)
        std::memcpy(to + i * toStep * Size, from + i * fromStep * Size, Size);
}

} // namespace

void copyValues(const uchar* from, size_t fromStep, uchar* to, size_t toStep, size_t count, size_t size) {
    if (fromStep == 1 && toStep == 1) {
        std::memcpy(to, from, count * size);
        return;
    }
    const auto copy = size == 1   ? copyValuesOf<1>
                      : size == 2 ? copyValuesOf<2>
                      : size == 4 ? copyValuesOf<4>
                                  : copyValuesOf<8>;
    copy(from, fromStep, to, toStep, count);
}

std::string_view Run::bytes(std::string& scratch) const {
    if (step == 1)
        return {reinterpret_cast<const char*>(data), count * valueSize};
    scratch.resize(count * valueSize);
    copyValues(data, step, reinterpret_cast<uchar*>(scratch.data()), 1, count, valueSize);
    return scratch;
}

std::vector<Run> inChunks(const std::vector<Run>& content) {
    std::vector<Run> chunks;
    for (const Run& run : content) {
        const size_t values = chunkBytes / run.valueSize;
        for (size_t first = 0; first < run.count; first += values)
            chunks.emplace_back(run.data + first * run.step * run.valueSize, std::min(values, run.count - first),
                                run.valueSize, run.step);
    }
    return chunks;
}

OutputFiles::~OutputFiles() {
    std::error_code ignored;
    for (const Pending& file : pending_)
        fs::remove(file.temporary, ignored);
}

void OutputFiles::write(const std::string& path, const std::vector<Run>& content) {
    writeWith(path, [&](std::FILE* file) {
        std::string scratch;
        for (const Run& chunk : inChunks(content)) {
            const std::string_view bytes = chunk.bytes(scratch);
            if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size())
                failWithErrno("cannot be written");
        }
    });
}

void OutputFiles::writeWith(const std::string& path, const std::function<void(std::FILE*)>& fill) {
    std::error_code error;
    const fs::path target = fs::weakly_canonical(path, error); // A link stays, and what it points to is replaced.
    if (error)
        fail("cannot be written: " + error.message());
    const fs::file_status old = fs::status(target, error);
    if (fs::exists(old) && !fs::is_regular_file(old))
        fail("cannot be replaced: it is not a regular file");

    const fs::path temporary = target.parent_path() / format(".oclreg-%08x.partial", std::random_device()());
    FileHandle file(std::fopen(temporary.c_str(), "w+bx"));
    if (!file)
        failWithErrno("cannot be written");
    {
        const std::lock_guard<std::mutex> lock(mutex_);
        pending_.push_back({temporary, target});
    }
    if (fs::exists(old))
        fs::permissions(temporary, old.permissions(), error);

    fill(file.get());
    if (std::fclose(file.release()) != 0)
        failWithErrno("cannot be written");
}

void OutputFiles::commit() {
    for (const Pending& file : pending_)
        if (std::rename(file.temporary.c_str(), file.target.c_str()) != 0)
            failWithErrno("cannot replace " + file.target.string());
    pending_.clear();
}

void createFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        fail(folder.string() + ": the folder cannot be created: " + error.message());
}

void writeFile(const std::string& path, const std::string& content) {
    OutputFiles files;
    namingFile(path, [&] { files.write(path, {content}); });
    files.commit();
}

} // namespace cv::oclreg::detail
