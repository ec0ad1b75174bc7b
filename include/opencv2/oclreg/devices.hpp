#ifndef OPENCV_OCLREG_DEVICES_HPP
#define OPENCV_OCLREG_DEVICES_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <vector>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief An OpenCL device and its limits. */
struct CV_EXPORTS_W_SIMPLE DeviceInfo {
    CV_PROP String id;                     //!< `opencl:N`, the name that selects it.
    CV_PROP String name;                   //!< The driver's name for it.
    CV_PROP String platform;               //!< The name of its platform.
    CV_PROP String version;                //!< Its OpenCL version.
    CV_PROP String driverVersion;          //!< In the vendor's own form.
    CV_PROP bool isGpu = false;            //!< Whether `gpu` may name it.
    CV_PROP int computeUnits = 0;          //!< Multiprocessors of a GPU, or threads of a CPU.
    CV_PROP size_t memoryBytes = 0;        //!< All of its global memory.
    CV_PROP size_t maxAllocationBytes = 0; //!< The largest single buffer.
    CV_PROP size_t localMemoryBytes = 0;   //!< For each work group.
    CV_PROP size_t maxWorkGroupSize = 0;   //!< In work items.
    CV_PROP bool hasDoubles = false;       //!< Whether kernels may use `double`.
    CV_PROP bool hasImages = false;        //!< Whether kernels may take `image2d_t` and `image3d_t`.
    CV_PROP double estimatedGflops = 0;    //!< From units, lanes and clock: good for ranking only.
    CV_PROP ocl::Device device;            //!< For any other property.
};

/** @brief An installed OpenCL driver. */
struct CV_EXPORTS_W_SIMPLE PlatformInfo {
    CV_PROP String name;         //!< The driver's name for itself.
    CV_PROP String vendor;       //!< Who made the driver.
    CV_PROP String version;      //!< Its OpenCL version.
    CV_PROP int deviceCount = 0; //!< It may be 0.
};

/** @brief The usable OpenCL devices of all platforms, strongest first. Entry N is `opencl:N`. */
CV_EXPORTS_W std::vector<DeviceInfo> listDevices();

/** @brief The OpenCL platforms, those with no device included. */
CV_EXPORTS_W std::vector<PlatformInfo> listPlatforms();

/** @brief Says why `gpu` names no device and what to do about it. Empty if there is a GPU. */
CV_EXPORTS_W String whyNoGpu();

/** @brief Makes a new `cl_context` and queue on `gpu`, `opencl` or `opencl:N`. The current context stays as it is. */
CV_EXPORTS_W ocl::OpenCLExecutionContext createContext(const String& device = "opencl");

/** @brief Whether both use the same `cl_context`, so that one's buffers are valid in the other. */
CV_EXPORTS_W bool isCompatible(const ocl::OpenCLExecutionContext& a, const ocl::OpenCLExecutionContext& b);

/** @brief Makes a context current on this thread, and then restores whatever was there, even no context at all. */
class CV_EXPORTS ContextScope {
public:
    /** @brief Makes @p context current until the scope ends. */
    explicit ContextScope(const ocl::OpenCLExecutionContext& context);
    ~ContextScope();
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;

private:
    ocl::OpenCLExecutionContext previous_;
    bool usedOpenCL_;
};

//! @}

} // namespace cv::oclreg

#endif
