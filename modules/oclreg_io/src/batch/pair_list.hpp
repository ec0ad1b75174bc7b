#pragma once

#include "opencv2/oclreg_io/batch.hpp"

namespace cv::oclreg::detail {

constexpr const char* summaryName = "summary.csv";

/// Gives each pair a name that is a plain folder name, and unique even where letter case does not count.
std::vector<BatchPair> withFolderNames(std::vector<BatchPair> pairs);

} // namespace cv::oclreg::detail
