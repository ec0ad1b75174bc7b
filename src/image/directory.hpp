// Finds the image whose pixels a matrix already is, so that wrapping it again shares their state.
#pragma once

#include <memory>
#include <opencv2/core.hpp>

namespace cv::oclreg::detail {

class Pixels;

/// Lists `array` as a copy of `pixels` for as long as the result lives. The caller keeps the array alive that long.
std::shared_ptr<void> listArray(InputArray array, std::weak_ptr<Pixels> pixels);

/// The pixels listed with exactly the memory, sizes and type of `array`, or null.
std::shared_ptr<Pixels> findPixels(InputArray array);

/// Whether both are the same elements of the same memory.
bool isSameArray(InputArray a, InputArray b);

} // namespace cv::oclreg::detail
