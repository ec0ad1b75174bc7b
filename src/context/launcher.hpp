// The one place where kernels are built and enqueued. The public Kernel and the compute layer both stand on it.
#pragma once

#include "opencv2/oclreg/context.hpp"

#include <array>
#include <future>
#include <memory>
#include <string>

namespace cv::oclreg::detail {

/// How many kernels this process has enqueued through the module.
CV_EXPORTS size_t launchCount();

/// The most bytes that owned buffers have taken on any one device, at any allocation since the last reset.
CV_EXPORTS size_t peakDeviceBytes();
CV_EXPORTS void resetPeakDeviceBytes();

/// Builds a Launcher's program on a thread of its own, the first time that it is asked for. If that fails, the Launcher
/// tries again and reports why.
CV_EXPORTS std::future<void> buildAhead(const ocl::OpenCLExecutionContext& context, const char* programName,
                                        const char* source, const std::string& options);

/// One kernel in one execution context, with arguments by position. Not for two threads at once.
class CV_EXPORTS Launcher {
public:
    /// Programs are cached by context in memory and by device on disk. `programName` labels cache files and errors.
    /// `source` must outlive the process's use of it unchanged: its address identifies it, so that this call is cheap.
    Launcher(const ocl::OpenCLExecutionContext& context, const char* programName, const char* source,
             const std::string& options, const char* kernelName);

    /// Passes the start of the buffer, or a null pointer for an empty UMat. Throws if it belongs to another context.
    void setBuffer(int index, const UMat& buffer, bool written);
    void setValue(int index, const void* value, size_t bytes);
    /// Enqueues without waiting. A `local` of zeros lets the driver choose.
    void run(const std::array<size_t, 3>& global, const std::array<size_t, 3>& local);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

} // namespace cv::oclreg::detail
