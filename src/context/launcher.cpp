#include "context/launcher.hpp"

#include "context/bound_kernel.hpp"
#include "context/fork.hpp"
#include "context/ownership.hpp"
#include "context/queue_order.hpp"

#include <atomic>

namespace cv::oclreg::detail {
namespace {

std::atomic<size_t> launches{0};

/// Ends a launch on a view from Mat::getUMat. The driver keeps a released buffer until its commands end, but not the
/// Mat behind it. And OpenCV updates that Mat only when the view dies, which a kernel that holds the view would put
/// off.
void settleView(cl_command_queue queue, UMatData* view) {
    OCLREG_CALL(clFinish, queue);
    const std::lock_guard lock(*view);
    if (view->hostCopyObsolete())
        OCLREG_CALL(clEnqueueReadBuffer, queue, static_cast<cl_mem>(view->handle), CL_TRUE, 0, view->size,
                    view->origdata, 0, nullptr, nullptr);
    view->markHostCopyObsolete(false);
}

} // namespace

size_t launchCount() {
    return launches;
}

BoundKernel::BoundKernel(const ExecutionContext& context, const ProgramText& text, const char* kernelName)
    : context_(context), pool_(findKernel(context, text, kernelName)), kernel_(pool_.borrow()),
      arguments_(signature().size()) {}

BoundKernel::~BoundKernel() {
    pool_.giveBack(std::move(kernel_));
}

std::string BoundKernel::describeArgument(size_t index) const {
    const std::string& known = signature()[index].name;
    const std::string argument = known.empty() ? std::to_string(index) : "'" + known + "'";
    return "argument " + argument + " of kernel '" + name() + "'";
}

void BoundKernel::setValue(size_t index, const void* value, size_t bytes) {
    const cl_int status = OCLREG_CL(clSetKernelArg)(handle(), static_cast<cl_uint>(index), bytes, value);
    if (status != CL_SUCCESS)
        check(status, ("setting " + describeArgument(index)).c_str());
    arguments_[index].isSet = true;
}

void BoundKernel::setBuffer(size_t index, const UMat& buffer, bool written) {
    void* memory = buffer.empty() ? nullptr : buffer.u->handle;
    if (!buffer.empty() && contextOf(buffer.u) != contextOf(context_))
        requireContext(buffer.u, contextOf(context_), describeArgument(index));
    setValue(index, &memory, sizeof(memory));
    arguments_[index].buffer = buffer;
    arguments_[index].written = written;
}

void BoundKernel::enqueue(cl_command_queue queue, const WorkSize& size, cl_event* done) {
    requireUnforked();
    const auto& [dims, global, local] = size;
    QueueOrder order(contextOf(context_), queue);
    order.await(context_);
    for (size_t index = 0; index < arguments_.size(); ++index) {
        const Argument& argument = arguments_[index];
        if (!argument.isSet)
            CV_Error(Error::StsBadArg, describeArgument(index) + " is not set");
        if (UMatData* data = argument.buffer.u) {
            if (data->refcount != 0)
                CV_Error(Error::StsBadArg,
                         describeArgument(index) + " is mapped: release the Mat from its getMat() first");
            bufferOf(data, argument.written);
            order.await(data);
        }
    }

    if (global[0] == 0 || global[1] == 0 || global[2] == 0) {
        OCLREG_CALL(clEnqueueMarkerWithWaitList, queue, 0, nullptr, done);
        return;
    }
    const cl_int status = OCLREG_CL(clEnqueueNDRangeKernel)(queue, handle(), dims, nullptr, global.data(),
                                                            local[0] ? local.data() : nullptr, 0, nullptr, done);
    if (status != CL_SUCCESS)
        check(status, format("launching '%s' over %zu x %zu x %zu in groups of %zu x %zu x %zu", name().c_str(),
                             global[0], global[1], global[2], local[0], local[1], local[2])
                          .c_str());
    launches.fetch_add(1, std::memory_order_relaxed);
    order.publish();
    for (const Argument& argument : arguments_)
        if (argument.buffer.u && argument.buffer.u->tempUMat())
            settleView(queue, argument.buffer.u);
}

struct Launcher::Impl : BoundKernel {
    using BoundKernel::BoundKernel;
};

Launcher::Launcher(const ocl::OpenCLExecutionContext& context, const char* programName, const char* source,
                   const std::string& options, const char* kernelName)
    : impl_(std::make_shared<Impl>(context, ProgramText{programName, source, options, true}, kernelName)) {}

void Launcher::setBuffer(int index, const UMat& buffer, bool written) {
    impl_->setBuffer(index, buffer, written);
}

void Launcher::setValue(int index, const void* value, size_t bytes) {
    impl_->setValue(index, value, bytes);
}

void Launcher::run(const std::array<size_t, 3>& global, const std::array<size_t, 3>& local) {
    impl_->enqueue(queueOf(impl_->context()), {3, global, local}, nullptr);
}

} // namespace cv::oclreg::detail
