#include "text.hpp"

#include "input.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace cv::oclreg::detail {

namespace {
constexpr std::string_view whiteSpace = " \t\r\n";
}

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(whiteSpace), text.size()));
    return text.substr(0, text.find_last_not_of(whiteSpace) + 1);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

bool endsWith(std::string_view text, std::string_view suffix) {
    return text.size() >= suffix.size() && lowerCase(text.substr(text.size() - suffix.size())) == suffix;
}

std::string excerpt(std::string_view text) {
    constexpr size_t longest = 48;
    std::string shown(text.substr(0, longest));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

std::optional<double> toNumber(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::vector<double> toNumbers(std::string_view text, const std::string& what) {
    std::vector<double> values;
    for (text = trim(text); !text.empty();) {
        const std::string_view word = text.substr(0, text.find_first_of(whiteSpace));
        const std::optional<double> value = toNumber(word);
        if (!value)
            fail(excerpt(word) + " in " + what + " is not a finite number");
        values.push_back(*value);
        text = trim(text.substr(word.size()));
    }
    return values;
}

void requireCount(const std::vector<double>& values, size_t count, const std::string& what) {
    if (values.size() != count)
        fail(format("%s has %zu values, but needs %zu", what.c_str(), values.size(), count));
}

std::string toText(double value) {
    std::array<char, 32> buffer{};
    // A whole number must not come out as 1e+05, which readers of sizes take for 1.
    const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
    char* last = buffer.data() + buffer.size();
    const std::to_chars_result result = whole ? std::to_chars(buffer.data(), last, static_cast<long long>(value))
                                              : std::to_chars(buffer.data(), last, value);
    return {buffer.data(), result.ptr};
}

std::string toText(const std::vector<double>& values) {
    std::string text;
    for (const double value : values)
        text += (text.empty() ? "" : " ") + toText(value);
    return text;
}

std::string withDecimals(double value, int decimals) {
    char digits[400]; // Room for the largest double.
    return {digits, std::to_chars(digits, std::end(digits), value + 0.0, std::chars_format::fixed, decimals).ptr};
}

} // namespace cv::oclreg::detail
