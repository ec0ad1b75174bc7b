// A result folder's report.json.
#pragma once

#include "opencv2/oclreg_io/results.hpp"

namespace cv::oclreg::detail {

constexpr const char* reportName = "report.json";

/// What later commands need of a report.
struct Report {
    std::vector<std::string> chain; ///< Paths, in the order in which they act on a fixed point.
    Geometry fixed, moving;
};

Report readReport(const std::string& folder);

/// `warped` and `chain` are names within the folder.
std::string formatReport(const RegistrationResult& result, const SaveOptions& options, const std::string& warped,
                         const std::vector<std::string>& chain);

} // namespace cv::oclreg::detail
