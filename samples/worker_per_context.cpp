// Each worker thread has an OpenCL context of its own. Frames come from another context and results go back to it.
#include <future>
#include <iostream>
#include <opencv2/oclreg/context.hpp>
#include <vector>

namespace oclreg = cv::oclreg;

static const char* const source = R"(
kernel void brighten(global float* frame, int frame_step, float gain) {
    frame[get_global_id(1) * frame_step + get_global_id(0)] *= gain;
})";

/// Replaces every `stride`-th frame, from `first` on, by a brighter one in this worker's context.
static void work(const cv::String& device, std::vector<cv::UMat>& frames, size_t first, size_t stride) {
    const oclreg::ContextScope scope(oclreg::createContext(device));
    oclreg::Kernel brighten(source, "brighten");
    brighten.set("gain", 2.F);
    for (size_t i = first; i < frames.size(); i += stride) {
        const cv::UMat mine = oclreg::clone(frames[i]); // The frame itself would be refused: it is not in this context.
        brighten.set("frame", mine).run(mine.size());
        frames[i] = mine; // It keeps its context alive after this thread has ended.
    }
}

int main() try {
    const cv::ocl::OpenCLExecutionContext home = oclreg::createContext();
    const oclreg::ContextScope scope(home);
    std::vector<cv::UMat> frames(8);
    for (size_t i = 0; i < frames.size(); ++i) {
        frames[i] = oclreg::allocate(home, cv::Size(640, 480), CV_32F);
        oclreg::setTo(frames[i], static_cast<double>(i));
    }

    const std::vector<oclreg::DeviceInfo> devices = oclreg::listDevices();
    std::vector<std::future<void>> workers(2 * devices.size());
    for (size_t i = 0; i < workers.size(); ++i)
        workers[i] = std::async(std::launch::async, work, devices[i / 2].id, std::ref(frames), i, workers.size());
    for (std::future<void>& worker : workers)
        worker.get();

    for (cv::UMat& frame : frames) {
        const cv::String device = oclreg::ownerOf(frame).getDevice().name();
        oclreg::moveTo(frame, home); // Stock functions need their arguments in the current context.
        std::cout << "mean " << cv::mean(frame)[0] << " from " << device << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
