#include "opencv2/oclreg_io/streams.hpp"

#include "../file/file_set.hpp"
#include "../file/input.hpp"
#include "../file/output.hpp"
#include "../image/formats.hpp"
#include "opencv2/oclreg_io/images.hpp"

#include <algorithm>

namespace cv::oclreg {
namespace {

namespace fs = std::filesystem;

/// Enough for compressing formats to keep up with a GPU.
constexpr int FILES_WRITTEN_AT_ONCE = 8;

struct Pattern {
    explicit Pattern(const std::string& text) : folder(fs::path(text).parent_path()) {
        const std::string name = fs::path(text).filename().string();
        const size_t last = name.rfind('#');
        if (last == std::string::npos)
            detail::fail(text + ": the file name needs a # in the place of the frame's number");
        const size_t first = name.find_last_not_of('#', last) + 1;
        before = name.substr(0, first);
        after = name.substr(last + 1);
        width = last + 1 - first;
    }

    std::string pathOf(const std::string& digits) const { return (folder / (before + digits + after)).string(); }

    /// Empty unless the name fits.
    std::string digitsIn(const std::string& name) const {
        if (name.size() <= before.size() + after.size())
            return {};
        std::string digits = name.substr(before.size(), name.size() - before.size() - after.size());
        const bool fits =
            before + digits + after == name && digits.find_first_not_of("0123456789") == std::string::npos;
        return fits ? digits : std::string();
    }

    /// The digits of the files that fit.
    std::vector<String> numbersPresent() const {
        std::vector<String> numbers;
        for (const fs::path& file : detail::filesIn(folder.empty() ? "." : folder.string()))
            if (std::string digits = digitsIn(file.filename().string()); !digits.empty())
                numbers.push_back(std::move(digits));
        return numbers;
    }

    fs::path folder;
    std::string before, after;
    size_t width = 0;
};

/// Orders numbers of any length.
std::pair<size_t, std::string_view> magnitude(std::string_view digits) {
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return {digits.size(), digits};
}

std::vector<String> listNumbers(const String& text) {
    const Pattern pattern(text);
    return detail::namingFile(text, [&] {
        std::vector<String> numbers = pattern.numbersPresent();
        if (numbers.empty())
            detail::fail("no file has this name with digits in the place of the #");
        std::stable_sort(numbers.begin(), numbers.end(),
                         [](const String& a, const String& b) { return magnitude(a) < magnitude(b); });
        for (size_t k = 1; k < numbers.size(); ++k)
            if (magnitude(numbers[k - 1]) == magnitude(numbers[k]))
                detail::fail(pattern.pathOf(numbers[k - 1]) + " and " + pattern.pathOf(numbers[k]) +
                             " have the same number: move one away");
        return numbers;
    });
}

const String& numberAt(const std::vector<String>& numbers, int64 index) {
    if (index < 0 || index >= static_cast<int64>(numbers.size()))
        CV_Error(Error::StsOutOfRange, "there is no number for frame " + std::to_string(index));
    return numbers[index];
}

/// A bad header is left for its own frame to report, so that the others go on.
std::vector<fs::path> filesOfFrame(const std::string& path) {
    try {
        return detail::filesOf(path, true);
    } catch (const Exception&) {
        return detail::filesOf(path, false);
    }
}

} // namespace

bool isNumbered(const String& path) {
    std::error_code ignored;
    return fs::path(path).filename().string().find('#') != std::string::npos && !fs::exists(path, ignored);
}

FileStreamer::FileStreamer(const String& pattern, const StreamOptions& options)
    : FileStreamer(pattern, options, listNumbers(pattern)) {}

FileStreamer::FileStreamer(const String& pattern, const StreamOptions& options, std::vector<String> numbers)
    : Streamer("FileStreamer", options, static_cast<int64>(numbers.size())), pattern_(pattern),
      numbers_(std::move(numbers)) {}

String FileStreamer::path(int64 index) const {
    return Pattern(pattern_).pathOf(numberAt(numbers_, index));
}

Image FileStreamer::read(int64 index) {
    return index < count() ? readImage(path(index)) : Image();
}

FileWriter::FileWriter(const String& pattern, bool compress, const std::vector<String>& numbers)
    : Writer("FileWriter", FILES_WRITTEN_AT_ONCE, true), pattern_(pattern), compress_(compress), numbers_(numbers) {
    checkFormat(path(0), Image());
    if (const fs::path folder = Pattern(pattern).folder; !folder.empty())
        detail::createFolder(folder);
}

String FileWriter::path(int64 index) const {
    const Pattern pattern(pattern_);
    const std::string digits = numbers_.empty() ? std::to_string(index) : numberAt(numbers_, index);
    return pattern.pathOf(std::string(pattern.width - std::min(pattern.width, digits.size()), '0') + digits);
}

void FileWriter::checkSource(const Streamer& source) const {
    const auto* files = dynamic_cast<const FileStreamer*>(&source);
    if (files == nullptr)
        return;
    detail::FileSet replaced;
    for (const fs::path& headerOrData : detail::filesOf(pattern_, false)) {
        const Pattern pattern(headerOrData.string());
        for (const std::string& digits : pattern.numbersPresent())
            replaced.add(pattern.pathOf(digits));
    }
    for (int64 index = 0; !replaced.empty() && index < files->count(); ++index)
        for (const fs::path& input : filesOfFrame(files->path(index)))
            if (replaced.find(input) != nullptr)
                detail::fail(pattern_ + ": writing these files would overwrite inputs such as " + input.string());
}

void FileWriter::write(int64 index, const Image& frame) {
    writeImage(path(index), frame, compress_);
}

} // namespace cv::oclreg
