// Streams frames through three stages, and prints their rate and how often each frame crossed the bus.
#include "timing.hpp"

namespace cv::oclreg::bench {
namespace {

constexpr int FRAMES = 500;

class Inverter : public ProcessObject {
public:
    Inverter() : ProcessObject("Inverter") {
        setProgram("kernel void invert(global const uchar* src, global uchar* dst) {"
                   "    dst[get_global_id(0)] = 255 - src[get_global_id(0)]; }");
    }

private:
    void execute() override {
        const Image frame = inputImage();
        kernel("invert").set("src", frame).set("dst", outputLike(frame)).run(frame.geometry().total());
    }
};

/// Gives a new copy of one frame each time, as a camera or a file does.
class Camera : public Streamer {
public:
    explicit Camera(const Geometry& grid) : Streamer("Camera", {}, FRAMES), frame_(noise(grid, CV_8U, 0, 256)) {}
    Image read(int64) override { return Image(frame_.mat().clone()); }

private:
    Image frame_;
};

class Tally : public Writer {
public:
    Tally() : Writer("Tally") {}
    void write(int64, const Image& frame) override { downloads += frame.transfers().downloads; }

    int downloads = 0;
};

void onOpenCL(const Session& session) {
    const auto tally = std::make_shared<Tally>();
    const std::vector<std::shared_ptr<ProcessObject>> stages = {
        std::make_shared<Camera>(session.grid), std::make_shared<Inverter>(), std::make_shared<GaussianFilter>(2.0),
        std::make_shared<CastFilter>(PixelType::UInt8), tally};
    for (size_t k = 1; k < stages.size(); ++k)
        stages[k]->connect(stages[k - 1]);
    session.report(format("%d frames", FRAMES), [&] { Pipeline(tally, session.device).run(); });

    tally->downloads = 0;
    TransferCounts sum;
    for (Pipeline pipeline(tally, session.device); pipeline.next();)
        for (size_t k = 0; k + 1 < stages.size(); ++k) {
            const TransferCounts counts = stages[k]->image().transfers();
            sum.uploads += counts.uploads;
            sum.betweenContexts += counts.betweenContexts;
            sum.downloads += k + 2 < stages.size() ? counts.downloads : 0; // The writer counts the last stage's.
        }
    std::printf("# %d frames: %d uploads, %d downloads, %d between contexts\n", FRAMES, sum.uploads,
                sum.downloads + tally->downloads, sum.betweenContexts);
}

void onCpu(const Session&) {
    CV_Error(Error::StsBadArg, "this pipeline has an OpenCL kernel, so it needs an OpenCL device");
}

} // namespace
} // namespace cv::oclreg::bench

int main(int argc, char** argv) {
    using namespace cv::oclreg::bench;
    return run(argc, argv, onCpu, onOpenCL);
}
