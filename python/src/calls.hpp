// Calls into the library: the GIL, Ctrl-C, the end of the interpreter, and the device.
#pragma once

#include "types.hpp"

namespace cv::oclreg::python {

/// Makes the end of the interpreter wait, since a thread that Python ends inside C++ would abort the process.
/// After that, it raises SystemExit on other threads. It needs the GIL.
class RunningCall {
public:
    RunningCall();
    ~RunningCall();
    RunningCall(const RunningCall&) = delete;
    RunningCall& operator=(const RunningCall&) = delete;
};

/// Runs `work`, which must touch no Python object, while other Python threads go on.
template <class Work>
auto withoutGil(const Work& work) {
    const RunningCall call;
    const nb::gil_scoped_release released;
    return work();
}

/// Throws after Ctrl-C, or if the interpreter is ending. Long work calls it often, with or without the GIL.
void checkInterrupt();

/// Resolves a `device` argument. A Context is current while this lives. It needs the GIL.
class DeviceScope {
public:
    /// None stands for the innermost `with` of a Context on this thread, or else for `otherwise`.
    explicit DeviceScope(nb::handle device, const char* otherwise = "auto");
    String name;

private:
    std::optional<ContextScope> scope_;
};

/// withoutGil() for `work(device name)`.
template <class Work>
auto onDevice(nb::handle device, const Work& work) {
    const DeviceScope scope(device);
    return withoutGil([&] { return work(scope.name); });
}

/// The last argument of each function that computes.
inline auto deviceArgument() {
    return "device"_a = nb::none();
}

/// The OpenCL context that a `device` argument stands for.
ocl::OpenCLExecutionContext asContext(nb::handle device);

} // namespace cv::oclreg::python
