// Lists and ranks devices, and explains a missing GPU.
#include "opencv2/oclreg/devices.hpp"

#include "context/environment.hpp"
#include "context/fork.hpp"
#include "context/opencl.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <pthread.h>

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace cv::oclreg {
namespace {

using namespace detail;

std::atomic<bool> driversAreInherited{false};
constexpr const char* forkAdvice = "this process was forked after OpenCL had started, which drivers do not survive; "
                                   "fork before the first use of a device, or start processes with 'spawn'";

/// The variable that turns OpenCL off, or null.
const char* disablingVariable() {
    for (const char* name : {"OPENCV_OPENCL_RUNTIME", "OPENCV_OPENCL_DEVICE"})
        if (environment(name) == "disabled")
            return name;
    return nullptr;
}

/// A platform or a loader with nothing to list reports an error, which here means an empty list.
template <class Id, class Query, class... Arguments>
std::vector<Id> queryIds(Query query, Arguments... arguments) {
    cl_uint count = 0;
    if (query(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0)
        return {};
    std::vector<Id> ids(count);
    check(query(arguments..., count, ids.data(), nullptr), "listing OpenCL devices");
    return ids;
}

/// Single-precision lanes in one compute unit, which OpenCL does not report for GPUs.
int lanesPerUnit(const ocl::Device& device, bool isGpu) {
    if (!isGpu)
        return std::max(device.nativeVectorWidthFloat(), 1);
    if (device.isNVidia())
        return 128;
    return device.isAMD() ? 64 : device.isIntel() ? 8 : 32;
}

DeviceInfo describeDevice(const ocl::Device& device, const String& platform) {
    DeviceInfo info;
    info.name = device.name();
    info.platform = platform;
    info.version = device.version();
    info.driverVersion = device.driverVersion();
    info.isGpu = (device.type() & ocl::Device::TYPE_GPU) != 0;
    info.computeUnits = device.maxComputeUnits();
    info.memoryBytes = device.globalMemSize();
    info.maxAllocationBytes = device.maxMemAllocSize();
    info.localMemoryBytes = device.localMemSize();
    info.maxWorkGroupSize = device.maxWorkGroupSize();
    info.hasDoubles = device.doubleFPConfig() != 0;
    info.hasImages = device.imageSupport();
    info.estimatedGflops = 2e-3 * info.computeUnits * lanesPerUnit(device, info.isGpu) * device.maxClockFrequency();
    info.device = device;
    return info;
}

struct Inventory {
    std::vector<PlatformInfo> platforms;
    std::vector<DeviceInfo> devices;

    Inventory() {
        constexpr const char* driverList = "OCL_ICD_FILENAMES";
        const std::string drivers = environment(driverList);
        if (disablingVariable() || !ocl::haveOpenCL())
            return;
        // The Khronos loader splits this variable in place, which would leave child processes only the first driver.
        if (environment(driverList) != drivers)
            setenv(driverList, drivers.c_str(), 1);
        for (cl_platform_id platform : queryIds<cl_platform_id>(OCLREG_CL(clGetPlatformIDs)))
            add(platform);
        std::stable_sort(devices.begin(), devices.end(), [](const DeviceInfo& a, const DeviceInfo& b) {
            return a.estimatedGflops > b.estimatedGflops;
        });
        for (size_t i = 0; i < devices.size(); ++i)
            devices[i].id = "opencl:" + std::to_string(i);
        if (!devices.empty())
            pthread_atfork(nullptr, nullptr, [] { driversAreInherited = true; });
    }

    void add(cl_platform_id platform) {
        const auto text = [&](cl_platform_info key) { return queryText(OCLREG_CL(clGetPlatformInfo), platform, key); };
        PlatformInfo info{text(CL_PLATFORM_NAME), text(CL_PLATFORM_VENDOR), text(CL_PLATFORM_VERSION), 0};
        for (cl_device_id id : queryIds<cl_device_id>(OCLREG_CL(clGetDeviceIDs), platform, CL_DEVICE_TYPE_ALL)) {
            const ocl::Device device = ocl::Device::fromHandle(id);
            if (device.available() && device.compilerAvailable()) {
                devices.push_back(describeDevice(device, info.name));
                ++info.deviceCount;
            }
        }
        platforms.push_back(info);
    }
};

const Inventory& inventory() {
    static const auto* const instance = new Inventory; // Never destroyed: drivers may unload first.
    return *instance;
}

String whyNoPlatform() {
#ifndef HAVE_OPENCL
    return "this OpenCV was built without OpenCL; use one built with WITH_OPENCL=ON";
#else
#ifdef __linux__
    const std::string runtime = environment("OPENCV_OPENCL_RUNTIME");
    if (!dlopen(runtime.empty() ? "libOpenCL.so.1" : runtime.c_str(), RTLD_LAZY))
        return runtime.empty() ? "the OpenCL loader libOpenCL.so.1 is missing; install ocl-icd-libopencl1"
                               : "the OpenCL loader '" + runtime + "' named by OPENCV_OPENCL_RUNTIME cannot be loaded";
    std::string vendors = environment("OCL_ICD_VENDORS");
    if (vendors.empty())
        vendors = "/etc/OpenCL/vendors";
    std::error_code missing;
    if (std::filesystem::is_empty(vendors, missing) || missing)
        return "there is no OpenCL vendor file in " + vendors +
               "; install the GPU's OpenCL driver (in an NVIDIA container, write the line libnvidia-opencl.so.1 to "
               "nvidia.icd there)";
#endif
    return "no OpenCL driver could be loaded; reinstall the GPU's driver, and check it with clinfo";
#endif
}

} // namespace

bool detail::forkedAfterOpenCL() {
    return driversAreInherited;
}

void detail::requireUnforked() {
    if (driversAreInherited)
        CV_Error(Error::OpenCLInitError, forkAdvice);
}

std::vector<DeviceInfo> listDevices() {
    return driversAreInherited ? std::vector<DeviceInfo>() : inventory().devices;
}

std::vector<PlatformInfo> listPlatforms() {
    return inventory().platforms;
}

String whyNoGpu() {
    if (driversAreInherited)
        return forkAdvice;
    const Inventory& found = inventory();
    if (std::any_of(found.devices.begin(), found.devices.end(), [](const DeviceInfo& info) { return info.isGpu; }))
        return {};
    if (const char* variable = disablingVariable())
        return format("OpenCL is disabled by %s=disabled", variable);
    if (found.platforms.empty())
        return whyNoPlatform();
    String names;
    for (const PlatformInfo& platform : found.platforms)
        names += (names.empty() ? "" : ", ") + platform.name;
    return "no OpenCL platform (" + names + ") offers a GPU; install the GPU's OpenCL driver with its vendor file";
}

} // namespace cv::oclreg
