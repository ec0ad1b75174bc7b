// A kernel with its arguments, ready to enqueue.
#pragma once

#include "context/programs.hpp"

#include <array>

namespace cv::oclreg::detail {

/// The work items of a launch. A `local` of zeros lets the driver choose.
struct WorkSize {
    cl_uint dims;
    std::array<size_t, 3> global;
    std::array<size_t, 3> local;
};

/// The checks and the ordering that every launch gets, whether it comes from a Launcher or from the public Kernel.
class BoundKernel {
public:
    BoundKernel(const ExecutionContext& context, const ProgramText& text, const char* kernelName);
    ~BoundKernel();
    BoundKernel(const BoundKernel&) = delete;
    BoundKernel& operator=(const BoundKernel&) = delete;

    const ExecutionContext& context() const { return context_; }
    const std::string& name() const { return pool_.name(); }
    const std::vector<Parameter>& signature() const { return pool_.signature(); }
    cl_kernel handle() const { return kernel_.get(); }

    /// Keeps the buffer alive until the argument is set again.
    void setBuffer(size_t index, const UMat& buffer, bool written);
    void unset(size_t index) { arguments_[index].isSet = false; }
    /// A null `value` asks for local memory.
    void setValue(size_t index, const void* value, size_t bytes);

    /// Enqueues on `queue`, which is one of this context. `done`, unless null, receives an event.
    void enqueue(cl_command_queue queue, const WorkSize& size, cl_event* done);

    /// Names an argument and its kernel in an error message.
    std::string describeArgument(size_t index) const;

private:
    struct Argument {
        UMat buffer;
        bool written = false;
        bool isSet = false;
    };

    ExecutionContext context_;
    KernelPool& pool_;
    Handle<cl_kernel> kernel_;
    std::vector<Argument> arguments_;
};

} // namespace cv::oclreg::detail
