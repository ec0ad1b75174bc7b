// What the kernel benchmarks share: the command line `DEVICE SIZE [JOB...]`, and lines of `job,size,milliseconds`.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <opencv2/oclreg.hpp>

namespace cv::oclreg::bench {

struct Session {
    std::string device, size;
    Geometry grid;
    std::vector<std::string> jobs; ///< Empty for all.

    bool onDevice() const { return device != "cpu"; }
    bool wants(const std::string& job) const {
        return jobs.empty() || std::find(jobs.begin(), jobs.end(), job) != jobs.end();
    }

    /// Prints the median over at least five calls, after one to warm up. Each ends with an idle device.
    void report(const std::string& job, const std::function<void()>& call) const {
        if (!wants(job))
            return;
        std::vector<double> times;
        for (double total = 0; times.size() < 6 || (total < 500 && times.size() < 50);) {
            TickMeter timer;
            timer.start();
            call();
            if (onDevice())
                ocl::finish();
            timer.stop();
            total += times.empty() ? 0 : timer.getTimeMilli();
            times.push_back(timer.getTimeMilli());
        }
        std::sort(times.begin() + 1, times.end());
        std::printf("%s,%s,%.4f\n", job.c_str(), size.c_str(), times[(times.size() + 1) / 2]);
    }
};

inline Image noise(const Geometry& grid, int type, double low, double high) {
    Image image(grid, pixelTypeOf(CV_MAT_DEPTH(type)), CV_MAT_CN(type));
    randu(image.mat(Access::Overwrite), Scalar::all(low), Scalar::all(high));
    return image;
}

/// The pixels as a Mat, or as a UMat of the current context.
template <class Array>
Array arrayOf(const Image& image) {
    Array array;
    oclreg::copyTo(image.mat(), array);
    return array;
}

/// A benchmark's main().
inline int run(int argc, char** argv, void (*onCpu)(const Session&), void (*onOpenCL)(const Session&)) try {
    Vec3i size;
    const int dims = argc < 3 ? 0 : std::sscanf(argv[2], "%dx%dx%d", &size[0], &size[1], &size[2]);
    if (dims < 2)
        CV_Error_(Error::StsBadArg, ("usage: %s DEVICE WIDTHxHEIGHT[xDEPTH] [JOB...]", argv[0]));
    const Geometry grid = dims == 2 ? Geometry(Size(size[0], size[1])) : Geometry(size);
    const Session session{argv[1], argv[2], grid, {argv + 3, argv + argc}};
    if (session.onDevice()) {
        const ContextScope scope(createContext(session.device));
        std::printf("# %s, OpenCV %s\n", ocl::Device::getDefault().name().c_str(), CV_VERSION);
        onOpenCL(session);
    } else {
        if (const char* threads = std::getenv("OPENCV_FOR_THREADS_NUM")) // OpenCV ignores it under TBB.
            setNumThreads(std::stoi(threads));
        std::printf("# CPU, %d threads, OpenCV %s\n", getNumThreads(), CV_VERSION);
        onCpu(session);
    }
    return 0;
} catch (const Exception& error) {
    std::fprintf(stderr, "%s\n", error.err.c_str());
    return 1;
}

} // namespace cv::oclreg::bench
