#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Nothing here depends on the locale.
namespace cv::oclreg::detail {

std::string_view trim(std::string_view text);
std::string lowerCase(std::string_view text);
/// Letter case does not count; `suffix` is in lower case.
bool endsWith(std::string_view text, std::string_view suffix);
/// A short, printable form of a file's text, in quotes, for a message.
std::string excerpt(std::string_view text);

/// The finite number that is all of `text`.
std::optional<double> toNumber(std::string_view text);
/// Numbers separated by white space. An error calls them `what`.
std::vector<double> toNumbers(std::string_view text, const std::string& what);
/// Throws unless there are exactly `count`.
void requireCount(const std::vector<double>& values, size_t count, const std::string& what);
/// The shortest text that reads back exactly.
std::string toText(double value);
std::string toText(const std::vector<double>& values);
std::string withDecimals(double value, int decimals);

} // namespace cv::oclreg::detail
