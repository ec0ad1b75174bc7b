#include "opencv2/oclreg_io/transforms.hpp"

#include "../result/report.hpp"
#include "files.hpp"

namespace cv::oclreg {

Transform readTransform(const String& path) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored))
        return detail::readTransformFile(path);
    std::vector<Transform> steps;
    for (const std::string& file : detail::readReport(path).chain)
        steps.push_back(detail::readTransformFile(file));
    return Transform::compose(steps);
}

void writeTransform(const String& path, const Transform& transform) {
    detail::OutputFiles files;
    detail::stageTransform(files, path, transform);
    files.commit();
}

} // namespace cv::oclreg
