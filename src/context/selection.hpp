// From a device name to the context that does a job.
#pragma once

#include "opencv2/oclreg/context.hpp"

namespace cv::oclreg::detail {

/// The context for `gpu`, `opencl` or `opencl:N`: the thread's current one if it is on that device, otherwise one that
/// the process keeps for it. Throws, with the reason, if there is no such device or the name is unknown.
CV_EXPORTS ocl::OpenCLExecutionContext contextFor(const String& device);

/// The thread's current context if OpenCL is in use on it, otherwise an empty one.
CV_EXPORTS ocl::OpenCLExecutionContext currentContext();

/// Whether `gpu` names a device. It loads the drivers.
CV_EXPORTS bool haveGpu();

/// Whether contextFor("gpu") has run before, so that it now costs nothing. It loads no driver.
CV_EXPORTS bool gpuIsWarm();

} // namespace cv::oclreg::detail
