#pragma once

#include "opencv2/oclreg_io/tables.hpp"

#include <optional>

namespace cv::oclreg::detail {

/// In the order in which they are tried. A space stands for any run of spaces and tabs.
constexpr std::string_view separators = "\t;|, ";

/// The rows of `text` from `line` on that are neither empty nor comments.
std::vector<Table::Row> splitRows(std::string_view text, char separator, int line = 1);

/// The table under the first line that has all `requiredColumns`, if there is one.
std::optional<Table> parseTable(std::string_view text, const std::vector<String>& requiredColumns);

/// Gives each row one cell for each column, or throws.
void alignRows(Table& table);

/// Comma-separated text.
std::string formatTable(const Table& table);

} // namespace cv::oclreg::detail
