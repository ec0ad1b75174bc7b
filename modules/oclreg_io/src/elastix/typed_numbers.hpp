#pragma once

#include <string>
#include <vector>

namespace cv::oclreg::detail {

/// A setting's values, which were split at white space, without the commas and semicolons that people type between
/// them, and with points for decimal commas. It throws where a comma has more than one reading.
std::vector<std::string> withoutSeparators(std::vector<std::string> words);

} // namespace cv::oclreg::detail
