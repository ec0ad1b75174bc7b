// Boxes of an image's voxels, and copies of them.
#pragma once

#include "compute/engine.hpp"
#include "opencv2/oclreg/resample.hpp"

namespace cv::oclreg::detail {

/// A new image of some frames of a box, with no meaningful place in the world. Its values are not set.
Image imageOfBox(int dims, const Box& box, PixelType type, int channels, int frames);

/// Copies a box to the engine's device, and nothing else of the image. Beyond its edges, the image repeats.
/// If there is a reader, the pixels come from that.
Image cutOut(const Engine& engine, const Image& image, const Box& box, const Range& frames, const BoxReader& read = {});

/// Copies `tile` into a box of `image`, on the host.
void pasteOnHost(const Image& tile, const Image& image, const Box& box, const Range& frames);

} // namespace cv::oclreg::detail
