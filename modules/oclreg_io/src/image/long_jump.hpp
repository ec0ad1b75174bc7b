#pragma once

#include "../file/input.hpp"

#include <csetjmp>

namespace cv::oclreg::detail {

/// Turns the errors of a C library, whose handler must not return, into exceptions.
class LongJump {
public:
    /// For the library's handler.
    [[noreturn]] void abort(const char* message) {
        message_ = message;
        std::longjmp(target_, 1); // NOLINT(cert-err52-cpp)
    }

    /// `calls` must own nothing that has a destructor.
    template <typename Calls>
    void run(const char* what, const Calls& calls) {
        if (setjmp(target_) != 0) // NOLINT(cert-err52-cpp)
            fail(std::string(what) + ": " + message_);
        calls();
    }

private:
    std::jmp_buf target_{};
    std::string message_;
};

} // namespace cv::oclreg::detail
