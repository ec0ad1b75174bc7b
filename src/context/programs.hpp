// Builds programs once for each context, and lends out their kernels.
#pragma once

#include "context/signature.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace cv::oclreg::detail {

/// The kernel objects of one function. A cl_kernel holds its arguments, so each user borrows its own.
class KernelPool {
public:
    /// `named` says whether the program was built with -cl-kernel-arg-info.
    KernelPool(cl_program program, std::string name, bool named);

    const std::string& name() const { return name_; }
    /// One entry for each argument; blank ones unless the program has their names.
    const std::vector<Parameter>& signature() const { return signature_; }
    Handle<cl_kernel> borrow();
    void giveBack(Handle<cl_kernel> kernel);

private:
    cl_program program_;
    std::string name_;
    std::vector<Parameter> signature_;
    std::mutex mutex_;
    std::vector<Handle<cl_kernel>> idle_;
};

/// What to build.
struct ProgramText {
    const char* label;
    const char* source;
    const std::string& options;
    /// Embedded text is identified by its address and cached on disk. A user's is compared in full and always built
    /// from source, because drivers drop the names of arguments from binaries.
    bool embedded;
};

/// The pool of one kernel, which lives as long as the cl_context's wrapper. A build error carries the compiler's log.
KernelPool& findKernel(const ExecutionContext& context, const ProgramText& text, const char* kernelName);

} // namespace cv::oclreg::detail
