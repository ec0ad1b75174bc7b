// What the tests of contexts share. By convention, data belongs to context `a` while `b` is current.
#pragma once

#include "test_precomp.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <fstream>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace opencv_test {

using ExecutionContext = ocl::OpenCLExecutionContext;

/// Two contexts on one device. They are kept between tests, so that each program is built only once.
class TwoContexts : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_OPENCL();
        static const auto* const kept = new std::vector<ExecutionContext>{createContext(), createContext()};
        a = kept->at(0);
        b = kept->at(1);
    }

    /// The device that runs slowly enough for its tests to be made smaller.
    bool isSimulated() const { return a.getDevice().name().find("Oclgrind") != std::string::npos; }

    /// Checks that an error names the argument and both contexts.
    testing::AssertionResult refuses(const std::function<void()>& action, const std::string& argument) const {
        for (const std::string& text :
             {argument, format("%p", a.getContext().ptr()), format("%p", b.getContext().ptr())})
            if (testing::AssertionResult result = throwsWith(action, text); !result)
                return result;
        return testing::AssertionSuccess();
    }

    /// Adds 1 to every element, in a launch that is still running when this returns. It is OpenCV's own launch, on the
    /// queue of `context`, so that only that queue knows of it.
    void incrementSlowly(const ExecutionContext& context, const UMat& m) const {
        const ContextScope scope(context);
        static const ocl::ProgramSource source(R"(kernel void slow(global float* a, int n, int rounds) {
            float x = a[0];
            for (int i = 0; i < rounds; ++i) x = x * 0.5f + 1;
            for (int i = 0; i < n; ++i) a[i] += x > -9 ? 1 : 2; })");
        size_t one = 1;
        ocl::Kernel kernel("slow", source);
        kernel.args(ocl::KernelArg::PtrReadWrite(m), static_cast<int>(m.total()), isSimulated() ? 100 : 5000000);
        ASSERT_TRUE(kernel.run(1, &one, &one, false));
    }

    ExecutionContext a;
    ExecutionContext b;
};

inline Mat randomMat(const std::vector<int>& sizes, int type, uint64 seed = 1) {
    Mat values(sizes, CV_32SC(CV_MAT_CN(type)));
    RNG rng(seed);
    std::generate_n(values.ptr<int>(), values.total() * values.channels(), [&] { return rng.uniform(1, 120); });
    values.convertTo(values, CV_MAT_DEPTH(type));
    return values;
}

inline Mat floats(uint64 seed = 1) {
    return randomMat({16, 24}, CV_32F, seed);
}

/// A UMat of stock OpenCV in `context`.
inline UMat plainUMat(const Mat& values, const ExecutionContext& context) {
    const ContextScope scope(context);
    UMat m;
    values.copyTo(m);
    return m;
}

/// Compares sizes, types and bits.
inline testing::AssertionResult holds(InputArray actual, const Mat& expected) {
    Mat found;
    oclreg::copyTo(actual, found);
    if (found.size != expected.size || found.type() != expected.type())
        return testing::AssertionFailure() << "the size or type differs";
    const Mat wanted = expected.clone();
    if (std::memcmp(found.data, wanted.data, found.total() * found.elemSize()) != 0)
        return testing::AssertionFailure() << "the values differ";
    return testing::AssertionSuccess();
}

/// Runs `count` threads to their end, and rethrows what one of them threw.
inline void onThreads(int count, const std::function<void(int)>& work) {
    std::vector<std::exception_ptr> errors(count);
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int i = 0; i < count; ++i)
        threads.emplace_back([&, i] {
            try {
                work(i);
            } catch (...) {
                errors[i] = std::current_exception();
            }
        });
    for (std::thread& thread : threads)
        thread.join();
    for (const std::exception_ptr& error : errors)
        if (error)
            std::rethrow_exception(error);
}

#ifdef __linux__
extern "C" __attribute__((weak)) void __asan_init(); // NOLINT: the sanitizer's name.

/// How far memory that counts as flat may grow. AddressSanitizer holds freed memory back, and finds leaks itself.
inline long flatKilobytes() {
    return __asan_init != nullptr ? 1000000 : 50000;
}

/// A figure from /proc/self/status.
inline long processStatus(const std::string& key) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.rfind(key, 0) == 0)
            return std::stol(line.substr(key.size()));
    return 0;
}

/// The resident memory that is in use. glibc keeps freed blocks, tens of megabytes by chance, until it is asked for
/// them.
inline long residentKilobytes() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    return processStatus("VmRSS:");
}
#endif

constexpr const char* incrementSource = "kernel void increment(global float* a) { a[get_global_id(0)] += 1; }";

} // namespace opencv_test
