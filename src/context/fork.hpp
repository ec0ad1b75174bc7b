// OpenCL drivers do not survive a fork: in the child, their calls fail or never return.
#pragma once

namespace cv::oclreg::detail {

/// Whether this process was forked from one that had already found an OpenCL device.
bool forkedAfterOpenCL();

/// Throws if it was.
void requireUnforked();

} // namespace cv::oclreg::detail
