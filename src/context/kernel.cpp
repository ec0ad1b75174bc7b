// Builds and launches a Kernel.
#include "context/kernel_state.hpp"
#include "context/selection.hpp"

#include <mutex>

namespace cv::oclreg {

using namespace detail;

Kernel::Kernel(const String& source, const String& name, const String& buildOptions,
               const ocl::OpenCLExecutionContext& context) {
    const ExecutionContext chosen = context.empty() ? currentContext() : context;
    if (chosen.empty())
        CV_Error(Error::OpenCLInitError, "kernel '" + name +
                                             "' needs an OpenCL context, but this thread uses none; "
                                             "pass one from createContext(), or open a ContextScope on it");
    impl_ = std::make_shared<Impl>(chosen, source, name, buildOptions);
}

const ocl::OpenCLExecutionContext& Kernel::context() const {
    return impl_->kernel.context();
}

Kernel& Kernel::setGroupSize(int x, int y, int z) {
    const auto limit = queryValue<size_t>(OCLREG_CL(clGetKernelWorkGroupInfo), impl_->kernel.handle(),
                                          deviceOf(context()), CL_KERNEL_WORK_GROUP_SIZE);
    if (x < 1 || y < 1 || z < 1 || 1.0 * x * y * z > static_cast<double>(limit))
        CV_Error_(Error::StsBadArg, ("a group of kernel '%s' has 1 to %zu work items, not %d x %d x %d",
                                     impl_->kernel.name().c_str(), limit, x, y, z));
    impl_->groupSize = {static_cast<size_t>(x), static_cast<size_t>(y), static_cast<size_t>(z)};
    return *this;
}

Kernel& Kernel::setTimed(bool timed) {
    static std::mutex mutex; // OpenCV makes the profiling queue on first use, without a lock.
    const std::lock_guard lock(mutex);
    impl_->timingQueue = timed ? context().getQueue().getProfilingQueue() : ocl::Queue();
    return *this;
}

Event Kernel::run(Size size, const std::vector<Event>& after) {
    return launch(2, {1.0 * size.width, 1.0 * size.height, 1}, after);
}

Event Kernel::run(const Vec3i& size, const std::vector<Event>& after) {
    return launch(3, size, after);
}

Event Kernel::run(size_t count, const std::vector<Event>& after) {
    return launch(1, {static_cast<double>(count), 1, 1}, after);
}

Event Kernel::launch(int dims, const Vec3d& size, const std::vector<Event>& after) {
    WorkSize work{static_cast<cl_uint>(dims), {}, impl_->groupSize};
    for (int axis = 0; axis < 3; ++axis) {
        constexpr double largestExact = 0x1p53;
        if (size[axis] < 0 || size[axis] > largestExact)
            CV_Error_(Error::StsBadSize,
                      ("cannot run kernel '%s' with a size of %g", impl_->kernel.name().c_str(), size[axis]));
        work.global[axis] = static_cast<size_t>(size[axis]);
        if (work.local[axis] && work.global[axis] % work.local[axis] != 0)
            CV_Error_(Error::StsBadSize,
                      ("the size %zu along %c is not a multiple of the group size %zu of kernel '%s'",
                       work.global[axis], "xyz"[axis], work.local[axis], impl_->kernel.name().c_str()));
    }
    for (const Event& event : after)
        event.precede(context());

    for (size_t index = 0; index < impl_->arguments.size(); ++index) {
        const Impl::Argument& argument = impl_->arguments[index];
        if (argument.fetch)
            impl_->bindArray(index, argument.fetch(argument.isWritten));
        if (argument.texture) // Also one that is only written, so that the pixels which the kernel skips are kept.
            argument.texture->load(argument.texturePixels);
    }
    cl_event done = nullptr;
    const ocl::Queue& queue = impl_->timingQueue.empty() ? context().getQueue() : impl_->timingQueue;
    impl_->kernel.enqueue(static_cast<cl_command_queue>(queue.ptr()), work, &done);
    Event event;
    event.context_ = context();
    event.handle_ = Handle<cl_event>(done);
    for (const Impl::Argument& argument : impl_->arguments)
        if (argument.texture && argument.isWritten)
            argument.texture->store(argument.texturePixels);
    return event;
}

} // namespace cv::oclreg
