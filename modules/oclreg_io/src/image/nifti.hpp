#pragma once

#include "opencv2/oclreg/image.hpp"

#include <array>
#include <nifti1.h>
#include <nifti2.h>

// What the NIfTI reader and writer share. Only the format's definitions come from nifticlib. Its library exports the
// same names as ITK's, for other structs, so a program that loaded both would break.
namespace cv::oclreg::detail {

struct NiftiType {
    int code;
    PixelType type;
    int channels;
};

constexpr std::array<NiftiType, 12> niftiTypes{{{DT_RGB24, PixelType::UInt8, 3},
                                                {DT_RGBA32, PixelType::UInt8, 4},
                                                {DT_UINT8, PixelType::UInt8, 1},
                                                {DT_INT8, PixelType::Int8, 1},
                                                {DT_UINT16, PixelType::UInt16, 1},
                                                {DT_INT16, PixelType::Int16, 1},
                                                {DT_UINT32, PixelType::UInt32, 1},
                                                {DT_INT32, PixelType::Int32, 1},
                                                {DT_UINT64, PixelType::UInt64, 1},
                                                {DT_INT64, PixelType::Int64, 1},
                                                {DT_FLOAT32, PixelType::Float32, 1},
                                                {DT_FLOAT64, PixelType::Float64, 1}}};

/// A vector image of one slice counts as 2D, as in ITK, unless its intent has this name.
constexpr const char* niftiVolumeIntent = "volume";

/// Turns NIfTI's RAS world into LPS, and back.
inline Matx44d flipRasLps(const Matx44d& indexToWorld) {
    return Matx44d::diag({-1, -1, 1, 1}) * indexToWorld;
}

inline Matx33d unitAxes(const Matx44d& indexToWorld) {
    const Matx33d axes = indexToWorld.get_minor<3, 3>(0, 0);
    return axes * Matx33d::diag({1 / norm(axes.col(0)), 1 / norm(axes.col(1)), 1 / norm(axes.col(2))});
}

/// Whether the columns are at right angles, within ITK's tolerance.
inline bool isUnsheared(const Matx44d& indexToWorld) {
    const Matx33d axes = unitAxes(indexToWorld);
    return checkRange(axes) && norm(axes * axes.t() - Matx33d::eye(), NORM_INF) <= 1e-4;
}

} // namespace cv::oclreg::detail
