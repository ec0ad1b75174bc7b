#pragma once

#include "opencv2/oclreg/image.hpp"

#include <array>
#include <nifti2_io.h>

// What the NIfTI reader and writer share.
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

/// Whether the columns are at right angles, within ITK's tolerance.
inline bool isUnsheared(const Matx44d& indexToWorld) {
    Matx33d axes = indexToWorld.get_minor<3, 3>(0, 0);
    axes = axes * Matx33d::diag({1 / norm(axes.col(0)), 1 / norm(axes.col(1)), 1 / norm(axes.col(2))});
    return checkRange(axes) && norm(axes * axes.t() - Matx33d::eye(), NORM_INF) <= 1e-4;
}

} // namespace cv::oclreg::detail
