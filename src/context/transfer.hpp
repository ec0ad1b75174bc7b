// Copies boxes of bytes between any two of host memory and buffers, in any contexts.
#pragma once

#include "context/place.hpp"

namespace cv::oclreg::detail {

/// The last axis counts bytes. The boxes may overlap. Host memory can be reused on return; a copy within one context is
/// only enqueued.
void transfer(const Place& src, const Place& dst, Extent extent);

/// The same for two allocated matrices of one size and element size, each a Mat or a UMat.
CV_EXPORTS void transfer(InputArray src, InputArray dst);

} // namespace cv::oclreg::detail
