// Streams numbered 8-bit frames through motion correction and a kernel of its own. It shows them in a window, or writes
// them to FOLDER if there is no display or OpenCV has no highgui. With no PATTERN, it first makes a shaking clip there.
//
//     example_oclreg_stream_frames FOLDER [PATTERN]
#include <iostream>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclreg_io.hpp>
#ifdef WITH_WINDOW
#include <opencv2/highgui.hpp>
#endif

using namespace cv::oclreg;

class Inverter : public ProcessObject {
public:
    Inverter() : ProcessObject("Inverter") {
        setProgram(R"(kernel void invert(global const uchar* src, global uchar* dst) {
            dst[get_global_id(0)] = 255 - src[get_global_id(0)];
        })");
    }

private:
    void execute() override {
        const Image frame = inputImage();
        const size_t values = frame.geometry().total() * frame.channels();
        kernel("invert").set("src", frame).set("dst", outputLike(frame)).run(values);
    }
};

std::string makeClip(const std::string& pattern) {
    cv::RNG random;
    cv::Mat scene(300, 400, CV_8U, cv::Scalar(30));
    for (int k = 0; k < 200; ++k)
        cv::circle(scene, {random.uniform(0, 400), random.uniform(0, 300)}, random.uniform(3, 14),
                   random.uniform(60, 255), cv::FILLED, cv::LINE_AA);
    FileWriter files(pattern);
    for (int k = 0; k < 25; ++k)
        files.write(k, Image(scene(cv::Rect(random.uniform(30, 40), random.uniform(20, 30), 320, 240))));
    return pattern;
}

int main(int argc, char** argv) try {
    const std::string folder = argc > 1 ? argv[1] : "oclreg-stream";
    const std::string pattern = argc > 2 ? argv[2] : makeClip(folder + "/frame_#.mhd");
    const auto correction = std::make_shared<MotionCorrection>();
    const auto inverter = std::make_shared<Inverter>();
    inverter->connect(correction);

#ifdef WITH_WINDOW
    if (std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr) {
        correction->connect(std::make_shared<FileStreamer>(pattern, StreamOptions{/*loop*/ true, /*frameRate*/ 25}));
        const std::string title = "Any key ends the stream";
        cv::namedWindow(title, cv::WINDOW_NORMAL | cv::WINDOW_GUI_NORMAL);
        for (Pipeline pipeline(inverter); pipeline.next();) {
            cv::Mat shown = inverter->image().mat().clone();
            if (shown.channels() >= 3)
                cv::cvtColor(shown, shown, cv::COLOR_RGB2BGR);
            cv::imshow(title, shown);
            if (cv::waitKey(5) >= 0)
                break;
        }
        return 0;
    }
#endif
    correction->connect(std::make_shared<FileStreamer>(pattern));
    const auto writer = std::make_shared<FileWriter>(folder + "/inverted_###.png");
    writer->connect(inverter);
    const int64 frames = Pipeline(writer).run();
    std::cout << "Wrote " << frames << " frames, from " << writer->path(0) << " on\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
