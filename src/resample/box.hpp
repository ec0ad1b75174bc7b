// Boxes of an image's voxels, and copies of them.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

struct Box {
    Vec3i first;
    Vec3i size;

    double total() const { return static_cast<double>(size[0]) * size[1] * size[2]; }
};

/// A new image of some frames of a box, with no meaningful place in the world. Its values are not set.
Image imageOfBox(int dims, const Box& box, PixelType type, int channels, int frames);

/// Copies a box to the engine's device, and nothing else of the image. Beyond its edges, the image repeats.
Image cutOut(const Engine& engine, const Image& image, const Box& box, const Range& frames);

/// Copies `tile` into a box of `image`, on the host.
void pasteOnHost(const Image& tile, const Image& image, const Box& box, const Range& frames);

} // namespace cv::oclreg::detail
