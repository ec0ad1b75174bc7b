// What elastix says of one resolution.
#pragma once

#include "opencv2/oclreg/parametric.hpp"
#include "parameter_file.hpp"

namespace cv::oclreg::detail {

std::string withSixDecimals(double value);

/// The content of an IterationInfo file.
std::string iterationTable(const ParameterFile& file, const ParametricLevel& level, const LevelRecord& record);

/// Lines for the log.
std::string levelSummary(const ParameterFile& file, const LevelRecord& record, size_t number);

} // namespace cv::oclreg::detail
