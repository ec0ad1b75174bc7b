#include "calls.hpp"

#include "module.hpp"
#include "values.hpp"

#include <atomic>
#include <chrono>
#include <pthread.h>
#include <thread>

namespace cv::oclreg::python {
namespace {

using namespace std::chrono_literals;

std::atomic<int> runningCalls{0};
std::atomic<bool> interpreterEnds{false};
thread_local bool endsInterpreter = false;

struct ThreadMustEnd {};

void checkInterpreter() {
    if (interpreterEnds && !endsInterpreter)
        throw ThreadMustEnd();
}

void waitForRunningCalls() {
    endsInterpreter = true;
    interpreterEnds = true;
    const nb::gil_scoped_release released;
    for (; runningCalls > 0; std::this_thread::sleep_for(1ms))
        checkInterrupt();
}

const char* errorClassOf(int code) {
    switch (code) {
    case Error::StsError: return "FileError";
    case Error::StsNoMem: return "OutOfMemoryError";
    case Error::StsBadArg:
    case Error::StsBadSize:
    case Error::StsOutOfRange:
    case Error::StsUnmatchedFormats:
    case Error::StsUnmatchedSizes:
    case Error::StsUnsupportedFormat: return "ArgumentError";
    case Error::OpenCLApiCallError:
    case Error::OpenCLDoubleNotSupported:
    case Error::OpenCLInitError: return "DeviceError";
    default: return "Error";
    }
}

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const ThreadMustEnd&) {
        PyErr_SetNone(PyExc_SystemExit);
    } catch (const cv::Exception& error) {
        const nb::object type = nb::module_::import_("oclreg.errors").attr(errorClassOf(error.code));
        nb::object message = textOf(error.err);
        if (error.err.rfind("> ", 0) == 0) // OpenCV quotes a message of several lines.
            message = message.attr("removeprefix")("> ").attr("replace")("\n> ", "\n");
        PyErr_SetObject(type.ptr(), message.ptr());
    }
}

} // namespace

void refuse(const std::string& cause) {
    CV_Error(Error::StsBadArg, cause);
}

RunningCall::RunningCall() {
    checkInterpreter();
    ++runningCalls;
}

RunningCall::~RunningCall() {
    --runningCalls;
}

void checkInterrupt() {
    checkInterpreter();
    // A busy Python thread keeps the GIL for 5 ms after it is asked for it.
    thread_local std::chrono::steady_clock::time_point next;
    if (const auto now = std::chrono::steady_clock::now(); now >= next) {
        next = now + 100ms;
        const nb::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0)
            throw nb::python_error();
    }
}

void prepareCalls() {
    nb::register_exception_translator(translate);
    nb::set_leak_warnings(false); // Other threads, and other packages' caches, may hold our objects to the end.
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(waitForRunningCalls));
    pthread_atfork(nullptr, nullptr, [] { runningCalls = 0; });
}

} // namespace cv::oclreg::python
