#include "context/selection.hpp"

#include "context/fork.hpp"
#include "context/queues.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace cv::oclreg {
namespace {

std::atomic<bool> gpuWasUsed{false};

DeviceInfo findDevice(const String& name) {
    const std::vector<DeviceInfo> devices = listDevices();
    for (const DeviceInfo& info : devices)
        if (name == "opencl" || name == info.id || (name == "gpu" && info.isGpu))
            return info;

    const String prefix = "opencl:";
    const bool numbered = name.size() > prefix.size() && name.rfind(prefix, 0) == 0 &&
                          name.find_first_not_of("0123456789", prefix.size()) == String::npos;
    if (name == "cpu" || name == "auto")
        CV_Error(Error::StsBadArg, "'" + name + "' is not an OpenCL device; use gpu, opencl or opencl:N");
    if (name != "gpu" && name != "opencl" && !numbered)
        CV_Error(Error::StsBadArg, "unknown device '" + name + "'; use auto, cpu, gpu, opencl or opencl:N");
    const String reason = numbered && !devices.empty() ? "the last one is " + devices.back().id : whyNoGpu();
    CV_Error(Error::OpenCLInitError, "there is no device '" + name + "': " + reason);
}

} // namespace

ocl::OpenCLExecutionContext createContext(const String& device) {
    auto* id = static_cast<cl_device_id>(findDevice(device).device.ptr());
    detail::currentContext(); // Settles OpenCV's default context, or the one made here would become it.
    auto* platform = detail::queryValue<cl_platform_id>(OCLREG_CL(clGetDeviceInfo), id, CL_DEVICE_PLATFORM);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform),
                                                0};
    return detail::newQueueIn(OCLREG_CREATE(clCreateContext, properties, 1, &id, nullptr, nullptr).get());
}

namespace detail {

ExecutionContext currentContext() {
    if (forkedAfterOpenCL() || !ocl::useOpenCL())
        return {};
    remember(ExecutionContext::getCurrent());
    return ExecutionContext::getCurrent();
}

ExecutionContext contextFor(const String& device) {
    const DeviceInfo info = findDevice(device);
    ExecutionContext context = currentContext();
    if (context.empty() || context.getDevice().ptr() != info.device.ptr()) {
        static std::mutex mutex;
        static auto* const kept = new std::map<String, ExecutionContext>; // Never destroyed: drivers may unload first.
        const std::lock_guard lock(mutex);
        ExecutionContext& entry = (*kept)[info.id];
        if (entry.empty())
            entry = createContext(info.id);
        context = entry;
    }
    if (info.isGpu)
        gpuWasUsed = true;
    return context;
}

bool haveGpu() {
    const std::vector<DeviceInfo> devices = listDevices();
    return std::any_of(devices.begin(), devices.end(), [](const DeviceInfo& info) { return info.isGpu; });
}

bool gpuIsWarm() {
    return gpuWasUsed;
}

} // namespace detail
} // namespace cv::oclreg
