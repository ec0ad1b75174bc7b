#include "context/opencl.hpp"
#include "opencv2/oclreg/context.hpp"

namespace cv::oclreg {

using namespace detail;

void Event::wait() const {
    if (auto* event = static_cast<cl_event>(ptr()))
        check(OCLREG_CL(clWaitForEvents)(1, &event), "the launch");
}

bool Event::isComplete() const {
    if (!handle_)
        return true;
    OCLREG_CALL(clFlush, queueOf(context_));
    const auto status =
        queryValue<cl_int>(OCLREG_CL(clGetEventInfo), static_cast<cl_event>(ptr()), CL_EVENT_COMMAND_EXECUTION_STATUS);
    return status <= CL_COMPLETE; // Failures are negative.
}

double Event::milliseconds() const {
    wait();
    auto* event = static_cast<cl_event>(ptr());
    cl_ulong start = 0;
    if (!event || OCLREG_CL(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_START, sizeof(start), &start,
                                                     nullptr) != CL_SUCCESS)
        CV_Error(Error::StsBadArg, "this launch was not timed: call Kernel::setTimed() before run()");
    const auto end = queryValue<cl_ulong>(OCLREG_CL(clGetEventProfilingInfo), event, CL_PROFILING_COMMAND_END);
    return 1e-6 * static_cast<double>(end - start);
}

void Event::precede(const ocl::OpenCLExecutionContext& later) const {
    if (!isCompatible(context_, later))
        return wait(); // A device cannot wait for an event of another context.
    if (queueOf(context_) == queueOf(later))
        return;
    auto* event = static_cast<cl_event>(ptr());
    OCLREG_CALL(clFlush, queueOf(context_));
    OCLREG_CALL(clEnqueueBarrierWithWaitList, queueOf(later), 1, &event, nullptr);
}

} // namespace cv::oclreg
