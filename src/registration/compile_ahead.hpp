// Compiles a registration's programs side by side, or loads them from the disk cache.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/registration.hpp"

namespace cv::oclreg::detail {

/// Covers the default metric. Any other program is compiled when it is first used.
std::vector<std::future<void>> compileAhead(const Engine& engine, int dims, TransformKind kind);

} // namespace cv::oclreg::detail
