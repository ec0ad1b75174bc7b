// Raw OpenCL calls, through the entry points that OpenCV has loaded.
#pragma once

#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/cvconfig.h>
#include <string>
#include <type_traits>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#ifdef HAVE_OPENCL
#include <opencv2/core/opencl/runtime/opencl_core.hpp>
#define OCLREG_CL(function) function
#else
#include <CL/cl.h>
// An OpenCV without OpenCL has no entry points. It has no devices either, so the same code compiles and is never run.
#define OCLREG_CL(function) cv::oclreg::detail::missingEntryPoint<decltype(&(function))>()
#endif

/// Calls a function that returns a status, and throws if it fails.
#define OCLREG_CALL(function, ...) cv::oclreg::detail::check(OCLREG_CL(function)(__VA_ARGS__), #function)

/// Calls a function that returns a new object and has a status as its last parameter. Gives a Handle.
#define OCLREG_CREATE(function, ...)                                                                                   \
    cv::oclreg::detail::created([&](cl_int* status) { return OCLREG_CL(function)(__VA_ARGS__, status); }, #function)

namespace cv::oclreg::detail {

using ExecutionContext = ocl::OpenCLExecutionContext;

template <class Pointer>
Pointer missingEntryPoint() {
    CV_Error(Error::OpenCLInitError, "this OpenCV was built without OpenCL");
}

inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS)
        CV_Error_(Error::OpenCLApiCallError,
                  ("%s failed with %s (%d)", call, ocl::getOpenCLErrorString(status), status));
}

struct Release {
    void operator()(cl_context object) const { OCLREG_CL(clReleaseContext)(object); }
    void operator()(cl_command_queue object) const { OCLREG_CL(clReleaseCommandQueue)(object); }
    void operator()(cl_mem object) const { OCLREG_CL(clReleaseMemObject)(object); }
    void operator()(cl_program object) const { OCLREG_CL(clReleaseProgram)(object); }
    void operator()(cl_kernel object) const { OCLREG_CL(clReleaseKernel)(object); }
    void operator()(cl_event object) const { OCLREG_CL(clReleaseEvent)(object); }
    void operator()(cl_sampler object) const { OCLREG_CL(clReleaseSampler)(object); }
};

/// Owns one reference to an OpenCL object.
template <class Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

template <class Create>
auto created(Create create, const char* call) {
    cl_int status = CL_SUCCESS;
    Handle<decltype(create(&status))> object(create(&status));
    check(status, call);
    return object;
}

/// A fixed-size property, from one of the clGet...Info functions and its leading arguments.
template <class Value, class Query, class... Arguments>
Value queryValue(Query query, Arguments... arguments) {
    Value value{};
    check(query(arguments..., sizeof(Value), &value, nullptr), "an OpenCL query"); // NOLINT(bugprone-sizeof-expression)
    return value;
}

/// As queryValue, for text.
template <class Query, class... Arguments>
std::string queryText(Query query, Arguments... arguments) {
    size_t size = 0;
    check(query(arguments..., 0, nullptr, &size), "an OpenCL query");
    std::string text(size + 1, '\0');
    check(query(arguments..., size, text.data(), nullptr), "an OpenCL query");
    return text.substr(0, text.find('\0'));
}

/// Null for an empty context.
inline cl_context contextOf(const ExecutionContext& context) {
    return context.empty() ? nullptr : static_cast<cl_context>(context.getContext().ptr());
}

inline cl_command_queue queueOf(const ExecutionContext& context) {
    return static_cast<cl_command_queue>(context.getQueue().ptr());
}

inline cl_device_id deviceOf(const ExecutionContext& context) {
    return static_cast<cl_device_id>(context.getDevice().ptr());
}

} // namespace cv::oclreg::detail
