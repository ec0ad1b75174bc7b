// Times motion correction of a series from host memory to host memory. bench_motion.py runs it.
#include <algorithm>
#include <cstdio>
#include <opencv2/oclreg_io.hpp>

using namespace cv::oclreg;

int main(int argc, char** argv) try {
    if (argc != 5)
        CV_Error_(cv::Error::StsBadArg, ("usage: %s DEVICE THREADS SERIES TABLE", argv[0]));
    cv::setNumThreads(std::stoi(argv[2]));
    const Image series = readImage(argv[3]);
    MotionOptions options;
    options.device = argv[1];
    MotionResult result;
    std::vector<double> rates;
    for (int run = 0; run < 4; ++run) {
        cv::TickMeter timer;
        timer.start();
        result = correctMotion(series, Image(), options);
        timer.stop();
        rates.push_back(static_cast<double>(result.frames.size()) / timer.getTimeSec());
    }
    writeMotionTable(argv[4], result.frames);
    std::sort(rates.begin() + 1, rates.end()); // The first run warms up.
    std::printf("%.1f\n", rates[2]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
