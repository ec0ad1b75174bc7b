// Transform files, for the code that writes and reads whole folders of them.
#pragma once

#include "../file/output.hpp"
#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg::detail {

/// The members of any compositions, in the order in which they act. Neighbouring affine ones are merged.
std::vector<Transform> stepsOf(const Transform& transform);

/// Whether some file can hold this step.
bool hasFileForm(const Transform& step);

/// Both name the file in any error.
Transform readTransformFile(const std::string& path);
void stageTransform(OutputFiles& files, const std::string& path, const Transform& transform);

} // namespace cv::oclreg::detail
