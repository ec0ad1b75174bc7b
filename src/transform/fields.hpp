// The functions of transform.hpp that fill a grid, on a given engine.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg::detail {

CV_EXPORTS Image toField(const Engine& engine, const Transform& transform, const Geometry& grid);
CV_EXPORTS Image jacobianDeterminant(const Engine& engine, const Transform& transform, const Geometry& grid);

} // namespace cv::oclreg::detail
