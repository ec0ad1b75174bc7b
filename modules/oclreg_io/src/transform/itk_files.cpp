#include "../file/input.hpp"
#include "../file/text.hpp"
#include "itk.hpp"

#include <cstring>

namespace cv::oclreg::detail {

namespace {

/// What precedes each variable of a level 4 MAT-file.
struct MatlabHeader {
    uint32_t type, rows, columns, imaginary, nameBytes;
};
constexpr uint32_t matlabDouble = 0, matlabFloat = 10; // Little-endian.

std::string_view take(std::string_view& bytes, size_t count) {
    if (count > bytes.size())
        fail("the file is truncated");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

template <typename Value>
std::vector<double> takeValues(std::string_view& bytes, size_t count) {
    const std::string_view taken = take(bytes, count * sizeof(Value));
    std::vector<Value> values(count);
    std::copy(taken.begin(), taken.end(), reinterpret_cast<char*>(values.data()));
    if (!checkRange(values))
        fail("it holds a number that is not finite");
    return {values.begin(), values.end()};
}

std::pair<std::string, std::vector<double>> takeVariable(std::string_view& bytes) {
    MatlabHeader header{};
    std::memcpy(&header, take(bytes, sizeof header).data(), sizeof header);
    if ((header.type != matlabDouble && header.type != matlabFloat) || header.imaginary != 0 || header.columns > 1)
        fail("it is not an ANTs or ITK .mat file; those of FSL and SPM have other conventions and are not supported");
    const std::string_view name = take(bytes, header.nameBytes);
    const size_t count = size_t{header.rows} * header.columns;
    return {std::string(name.substr(0, name.find('\0'))),
            header.type == matlabDouble ? takeValues<double>(bytes, count) : takeValues<float>(bytes, count)};
}

std::string formatVariable(const std::string& name, const std::vector<double>& values) {
    const MatlabHeader header{matlabDouble, static_cast<uint32_t>(values.size()), 1, 0,
                              static_cast<uint32_t>(name.size() + 1)};
    return std::string(reinterpret_cast<const char*>(&header), sizeof header)
        .append(name.c_str(), header.nameBytes)
        .append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
}

} // namespace

std::vector<ItkEntry> parseItkText(std::string_view text) {
    std::vector<ItkEntry> entries;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = trim(take(text, std::min(text.find('\n'), text.size() - 1) + 1));
        if (line.empty() || line[0] == '#')
            continue;
        const size_t colon = line.find(':');
        const std::string key = colon == std::string_view::npos ? "" : lowerCase(trim(line.substr(0, colon)));
        const std::string_view value = trim(line.substr(colon + 1));
        if (key == "transform")
            entries.push_back({std::string(value), {}, {}});
        else if (key == "parameters" && !entries.empty())
            entries.back().parameters = toNumbers(value, format("line %d", number));
        else if (key == "fixedparameters" && !entries.empty())
            entries.back().fixedParameters = toNumbers(value, format("line %d", number));
        else
            fail(format("line %d, %s, does not belong in an ITK transform file", number, excerpt(line).c_str()));
    }
    return entries;
}

std::string formatItkText(const std::vector<ItkEntry>& entries) {
    std::string text = "#Insight Transform File V1.0\n";
    for (size_t i = 0; i < entries.size(); ++i) {
        const ItkEntry& entry = entries[i];
        text += "#Transform " + std::to_string(i) + "\nTransform: " + entry.type + "\n";
        if (!entry.parameters.empty())
            text += "Parameters: " + toText(entry.parameters) + "\nFixedParameters: " + toText(entry.fixedParameters) +
                    "\n";
    }
    return text;
}

std::vector<ItkEntry> parseMatlab(std::string_view bytes) {
    std::vector<ItkEntry> entries;
    while (!bytes.empty()) {
        auto [type, parameters] = takeVariable(bytes);
        entries.push_back({type, std::move(parameters), takeVariable(bytes).second});
    }
    return entries;
}

std::string formatMatlab(const ItkEntry& entry) {
    return formatVariable(entry.type, entry.parameters) + formatVariable("fixed", entry.fixedParameters);
}

} // namespace cv::oclreg::detail
