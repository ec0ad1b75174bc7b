#include "input.hpp"

#include "image/host_memory.hpp"

#include <algorithm>
#include <cerrno>
#include <iconv.h>
#include <opencv2/core/utils/logger.hpp>
#include <system_error>

namespace cv::oclreg::detail {

namespace {

std::string fromUtf16(std::string text) {
    std::string converted(2 * text.size(), '\0');
    char* from = text.data();
    char* to = converted.data();
    size_t fromLeft = text.size(), toLeft = converted.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    iconv(converter, &from, &fromLeft, &to, &toLeft);
    iconv_close(converter);
    if (fromLeft != 0)
        fail("it starts as UTF-16 text but does not go on so");
    converted.resize(converted.size() - toLeft);
    return converted;
}

} // namespace

void fail(const std::string& cause) {
    CV_Error(Error::StsError, cause);
}

void failWithErrno(const std::string& action) {
    fail(action + ": " + std::generic_category().message(errno));
}

void warn(const std::string& path, const std::string& doubt) {
    using namespace utils::logging; // CV_LOG_WARNING would put a source file and a function in front.
    if (getLogLevel() >= LOG_LEVEL_WARNING)
        utils::logging::internal::writeLogMessage(LOG_LEVEL_WARNING, ("oclreg: " + path + ": " + doubt).c_str());
}

Bytes::Bytes(size_t size) : size_(size) {
    const size_t rows = size / INT_MAX + 1;
    memory_ = allocateHost({static_cast<int>(rows), static_cast<int>((size + rows - 1) / rows)}, CV_8U);
}

InputFile::InputFile(const std::string& path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error)
        fail("cannot be read: " + error.message());
    if (size_ == 0)
        fail("the file is empty");
    file_.reset(std::fopen(path.c_str(), "rb"));
    if (!file_)
        failWithErrno("cannot be read");
}

void InputFile::require(size_t offset, size_t count) const {
    if (offset > size_ || count > size_ - offset)
        fail(format("the file is truncated: it has %zu bytes, but its header needs %zu", size_, offset + count));
}

void InputFile::read(size_t offset, size_t count, void* destination) const {
    require(offset, count);
    if (std::fread(destination, 1, count, at(offset)) != count)
        failWithErrno("cannot be read");
}

std::FILE* InputFile::at(size_t offset) const {
    if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0)
        failWithErrno("cannot be read");
    return file_.get();
}

std::string InputFile::head(size_t count) const {
    std::string bytes(std::min(count, size_), '\0');
    read(0, bytes.size(), bytes.data());
    return bytes;
}

std::vector<std::filesystem::path> filesIn(const std::string& folder) {
    std::error_code error, ignored;
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (entry.is_regular_file(ignored))
            files.push_back(entry.path());
    if (error)
        fail("cannot be read: " + error.message());
    std::sort(files.begin(), files.end());
    return files;
}

std::string readText(const std::string& path) {
    std::string raw = InputFile(path).head();
    if (raw.rfind("\xFF\xFE", 0) == 0 || raw.rfind("\xFE\xFF", 0) == 0)
        raw = fromUtf16(std::move(raw));
    if (raw.find('\0') != std::string::npos)
        fail("it is not a text file: save it as UTF-8 text");
    std::string text;
    text.reserve(raw.size());
    for (size_t i = raw.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0; i < raw.size(); ++i)
        if (raw[i] != '\r' || raw[i + 1] != '\n')
            text += raw[i] == '\r' ? '\n' : raw[i];
    return text;
}

} // namespace cv::oclreg::detail
