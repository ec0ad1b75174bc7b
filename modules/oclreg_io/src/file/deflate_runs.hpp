// A deflate encoder for labels and masks.
//
// General encoders look at every byte, and on long runs their hash chains fill with places that are all alike. This one
// looks only at edges: bytes that differ from the one a value before. Between edges it repeats the last value, and
// across an edge it copies from an earlier edge between the same two values, which is mostly in the row above.
#pragma once

#include "huffman.hpp"

namespace cv::oclreg::detail {

/// The size of a value, 1, 2, 4 or 8, at which `bytes` have the fewest edges; 0 if hardly any part can be made of runs.
int runValueSize(std::string_view bytes);

/// A raw deflate stream of `bytes`. It is empty if their runs are too short to gain by, or if they are over 1 GiB.
std::string deflateRuns(std::string_view bytes, int valueSize, Ending ending);

} // namespace cv::oclreg::detail
