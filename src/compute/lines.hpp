// The lines schedule: a recursive filter along one axis, forwards and backwards, for lines of any length.
#pragma once

#include "compute/engine.hpp"

#include <complex>

namespace cv::oclreg::detail {

/// Re(amplitude * pole^j) at the distance j. The pole lies within the unit circle.
struct Mode {
    std::complex<double> amplitude, pole;
};

struct LineFilter {
    double centre = 0;       ///< The weight of a voxel in its own result.
    std::vector<Mode> modes; ///< Their sum weighs the voxel j >= 1 places before. One or two: all real, or none.
    bool odd = false;        ///< Whether the voxels after it have the opposite weights, and not the same.
    bool mirror = false;     ///< Whether lines go on as c b | a b c, and not by repeating the edge. For |pole| < 0.44.
};

/// Filters each channel and frame of `src`, of any pixel type, into the float32 image `dst`, which may be `src`.
void filterLines(const Engine& engine, const Image& src, const Image& dst, int axis, const LineFilter& filter);

} // namespace cv::oclreg::detail
