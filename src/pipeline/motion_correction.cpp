// Motion correction of a stream or a series: a MotionTracker and the resampler in a pipeline.
#include "opencv2/oclreg/process_objects.hpp"

#include "compute/engine.hpp"
#include "pipeline/device_name.hpp"

namespace cv::oclreg {
namespace {

double secondsToCorrect(const Geometry& grid, int64 frames) {
    return (1e-3 + 4e-9 * static_cast<double>(grid.total())) * static_cast<double>(frames);
}

Image referenceAmong(Streamer& frames, int64 index) {
    if (index < 0 || index >= frames.count())
        CV_Error(Error::StsOutOfRange, "the reference frame is " + std::to_string(index) +
                                           ", but the frames are 0 to " + std::to_string(frames.count() - 1));
    return frames.read(index);
}

} // namespace

void MotionCorrection::execute() {
    const Image frame = inputImage();
    if (!tracker_ || inputChanged("reference") || settingsChanged() || trackerDevice_ != device()) {
        tracker_.reset();
        const Image reference = hasInput("reference") ? inputImage("reference")
                                : reference_.empty()  ? frame
                                                      : reference_;
        MotionOptions options = settings();
        options.device = trackerDevice_ = device();
        tracker_.emplace(reference, options);
        reference_ = reference;
    }
    motion_ = tracker_->track(frame);
    ResampleOptions resampling = settings().resampling;
    resampling.device = device();
    setOutput(resample(frame, motion_.transform, reference_.geometry(), resampling));
    setOutput(motion_.transform, "transform");
}

std::vector<FrameMotion> correctMotion(const std::shared_ptr<Streamer>& frames,
                                       const std::shared_ptr<Writer>& corrected, const Image& reference,
                                       const MotionOptions& options) {
    if (!frames || !corrected || frames->count() < 1 || frames->options().loop)
        CV_Error(Error::StsBadArg, "correctMotion() needs a writer, and a stream with a known count and no loop");
    const Image fixed = reference.empty() ? referenceAmong(*frames, options.referenceFrame) : reference;
    const auto correction = std::make_shared<MotionCorrection>(options);
    correction->connect(frames);
    correction->connect(fixed, "reference");
    corrected->connect(correction);

    const auto engine =
        detail::Engine::select(options.device, {fixed}, secondsToCorrect(fixed.geometry(), frames->count()));
    std::vector<FrameMotion> motions;
    Pipeline pipeline(corrected, detail::deviceNameOf(engine.context()));
    if (options.progress)
        pipeline.setInterruptCheck([&] {
            options.progress({"motion", static_cast<double>(motions.size()) / static_cast<double>(frames->count())});
        });
    while (pipeline.next())
        motions.push_back(correction->motion());
    return motions;
}

MotionResult correctMotion(const Image& series, const Image& reference, const MotionOptions& options) {
    MotionOptions chosen = options;
    if (chosen.device.empty())
        chosen.device = detail::deviceNameOf(detail::Engine::select("", {series, reference}, 0).context());
    const auto writer = std::make_shared<SeriesWriter>(series);
    std::vector<FrameMotion> frames =
        correctMotion(std::make_shared<SeriesStreamer>(series), writer, reference, chosen);
    return {writer->series(), std::move(frames)};
}

} // namespace cv::oclreg
