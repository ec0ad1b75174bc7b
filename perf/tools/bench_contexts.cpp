// Times launches and transfers against stock OpenCV's. Usage: bench_contexts [DEVICE]
#include "context/launcher.hpp"

#include <algorithm>
#include <cstdio>
#include <functional>

using namespace cv;

namespace {

const char* const source = "kernel void add(global float* a, global const float* b, float c) {"
                           "    a[get_global_id(0)] += b[get_global_id(0)] + c; }";

/// The median seconds of one call, over 9 batches that each end with an idle device, after one batch to warm up.
double secondsPerCall(int batch, const std::function<void()>& call) {
    std::vector<double> times;
    for (int round = 0; round < 10; ++round) {
        TickMeter timer;
        timer.start();
        for (int i = 0; i < batch; ++i)
            call();
        ocl::finish();
        timer.stop();
        times.push_back(timer.getTimeSec() / batch);
    }
    std::sort(times.begin() + 1, times.end());
    return times[5];
}

/// What a new process pays once: loading a program, from the disk cache if it is there, and pinning memory.
void timeFirstUses(const ocl::OpenCLExecutionContext& context) {
    const Mat host(16, 1 << 20, CV_8U, Scalar(1));
    UMat m = oclreg::allocate(context, host.size(), CV_8U);
    const auto report = [](const char* what, const std::function<void()>& call) {
        TickMeter timer;
        timer.start();
        call();
        ocl::finish();
        timer.stop();
        std::printf("%-46s %8.2f ms\n", what, timer.getTimeMilli());
    };
    report("first setTo", [&] { oclreg::setTo(m, 0); });
    report("first upload of 16 MiB", [&] { oclreg::copyTo(host, m); });
}

void timeLaunches(const ocl::OpenCLExecutionContext& context) {
    const UMat a = oclreg::clone(Mat::zeros(1, 256, CV_32F), context);
    const UMat b = oclreg::clone(a);
    size_t count = a.total();
    const auto report = [](const char* what, const std::function<void()>& launch) {
        std::printf("%-46s %8.2f us\n", what, 1e6 * secondsPerCall(1000, launch));
    };

    const ocl::ProgramSource program(source);
    report("cv::ocl::Kernel: make, set, run", [&] {
        ocl::Kernel kernel("add", program); // It refuses a second asynchronous run.
        kernel.args(ocl::KernelArg::PtrReadWrite(a), ocl::KernelArg::PtrReadOnly(b), 1.F);
        CV_Assert(kernel.run(1, &count, nullptr, false));
    });
    report("oclreg::Kernel: make, set, run",
           [&] { oclreg::Kernel(source, "add").set("a", a).set("b", b).set("c", 1.F).run(count); });
    oclreg::Kernel kept(source, "add");
    report("oclreg::Kernel: set, run", [&] { kept.set("a", a).set("b", b).set("c", 1.F).run(count); });
    report("the module's own launches: make, set, run", [&] {
        oclreg::detail::Launcher launcher(context, "bench", source, "", "add");
        const float c = 1;
        launcher.setBuffer(0, a, true);
        launcher.setBuffer(1, b, false);
        launcher.setValue(2, &c, sizeof(c));
        launcher.run({count, 1, 1}, {});
    });
}

void timeTransfers(const ocl::OpenCLExecutionContext& here, const ocl::OpenCLExecutionContext& there, int mebibytes) {
    Mat host(mebibytes, 1 << 20, CV_8U, Scalar(1));
    UMat stockThere;
    {
        const oclreg::ContextScope scope(there);
        host.copyTo(stockThere);
    }
    UMat stockHere(host.size(), CV_8U);
    const UMat oursThere = oclreg::clone(host, there);
    const UMat oursHere = oclreg::allocate(here, host.size(), CV_8U);
    const auto report = [&](const char* what, const std::function<void()>& stock, const std::function<void()>& ours) {
        const double gigabytes = 1e-9 * static_cast<double>(host.total());
        std::printf("%4d MiB %-20s stock %6.1f GB/s, oclreg %6.1f GB/s\n", mebibytes, what,
                    gigabytes / secondsPerCall(1, stock), gigabytes / secondsPerCall(1, ours));
    };
    report(
        "upload", [&] { host.copyTo(stockHere); }, [&] { oclreg::copyTo(host, oursHere); });
    report(
        "download", [&] { stockHere.copyTo(host); }, [&] { oclreg::copyTo(oursHere, host); });
    const auto throughHost = [&] {
        {
            const oclreg::ContextScope scope(there);
            stockThere.copyTo(host);
        }
        host.copyTo(stockHere);
    };
    report("between contexts", throughHost, [&] { oclreg::copyTo(oursThere, oursHere); });
    report(
        "clone in a context", [&] { (void)stockHere.clone(); }, [&] { oclreg::clone(oursHere); });
}

} // namespace

int main(int argc, char** argv) try {
    const String device = argc > 1 ? argv[1] : "opencl";
    const ocl::OpenCLExecutionContext here = oclreg::createContext(device);
    const ocl::OpenCLExecutionContext there = oclreg::createContext(device);
    const oclreg::ContextScope scope(here);
    std::printf("%s, %d host threads\n", here.getDevice().name().c_str(), getNumThreads());
    timeFirstUses(here);
    timeLaunches(here);
    for (const int mebibytes : {1, 4, 16, 64, 256})
        timeTransfers(here, there, mebibytes);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
