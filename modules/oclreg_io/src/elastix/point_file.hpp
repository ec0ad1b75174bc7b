// elastix's lists of points, and legacy VTK meshes.
#pragma once

#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg::detail {

class ElastixPoints {
public:
    /// Indices refer to `grid`. It names the file in any error.
    ElastixPoints(const std::string& path, const Geometry& grid);

    const std::vector<Vec3d>& points() const { return points_; }
    bool isMesh() const { return !before_.empty(); }
    /// The text of `outputpoints`. `moving` may be empty.
    std::string report(const Transform& transform, const Geometry& moving) const;

private:
    void parseList(const std::string& text);
    void parseMesh(const std::string& text);

    Geometry grid_;
    std::vector<Vec3d> points_;
    std::string before_, after_; ///< A mesh's text around its points.
};

} // namespace cv::oclreg::detail
