// From the user's images to scans.
#pragma once

#include "metric/scan.hpp"
#include "opencv2/oclreg/registration.hpp"

#include <optional>

namespace cv::oclreg::detail {

struct PreparedPair {
    Scan fixed;
    Scan moving;
    std::string problem; ///< Why there is nothing to register, if so.
};

/// Makes both images grey and scales them to [0, 1]. Voxels that are masked out or not finite get no weight, and values
/// that continue those around them, so that what they held has no influence.
PreparedPair prepare(const Engine& engine, const Image& fixed, const Image& moving, const RegistrationOptions& options);

/// The same for one image, with a quicker look at its range. Nothing if it has no two values that differ.
std::optional<Scan> prepareAlone(const Engine& engine, const Image& image, const Image& mask);

} // namespace cv::oclreg::detail
