// The first step of the start search: a cheap score for some hundred thousand poses, in one launch.
#pragma once

#include "registration/sketch.hpp"

namespace cv::oclreg::detail {

struct PoseScan {
    std::vector<Matx33d> turns; ///< Rotations, perhaps scaled, from the source's world to the target's.
    int shifts = 0;             ///< How many places to try for the source's centre.
    double leastReach = 0;      ///< How far they spread even between images of one size, in standard deviations.
    int samples = 0;
    int keep = 0;
    double unit = 1; ///< The level's spacing.
};

/// The most promising poses from `source` to `target`, best first and no two alike.
std::vector<Matx44d> scanPoses(const Engine& engine, const Sketch& source, const Sketch& target, const PoseScan& scan);

} // namespace cv::oclreg::detail
