#pragma once

#include "opencv2/oclreg/devices.hpp"

namespace cv::oclreg::detail {

/// `cpu` for an empty context, and otherwise the `opencl:N` of its device.
inline String deviceNameOf(const ocl::OpenCLExecutionContext& context) {
    if (context.empty())
        return "cpu";
    for (const DeviceInfo& info : listDevices())
        if (info.device.ptr() == context.getDevice().ptr())
            return info.id;
    CV_Error(Error::OpenCLInitError, "the device of the current OpenCL context is not among the usable ones");
}

} // namespace cv::oclreg::detail
