// What the stages of one registration share.
#pragma once

#include "opencv2/oclreg/registration.hpp"
#include "registration/levels.hpp"
#include "registration/pose_fit.hpp"

namespace cv::oclreg::detail {

/// Passes progress to the user, and remembers a cancellation.
class ProgressMeter {
public:
    explicit ProgressMeter(std::function<bool(const Progress&)> callback) : callback_(std::move(callback)) {}

    /// The stage takes the job from where it is to `end`.
    void beginStage(const String& name, double end) {
        stage_ = name;
        begin_ = end_;
        end_ = end;
    }
    /// Whether to go on, with `share` of the stage done.
    bool advance(double share) {
        if (!cancelled_ && callback_)
            cancelled_ = !callback_({stage_, begin_ + share * (end_ - begin_)});
        return !cancelled_;
    }
    bool cancelled() const { return cancelled_; }

private:
    std::function<bool(const Progress&)> callback_;
    String stage_;
    double begin_ = 0, end_ = 0;
    bool cancelled_ = false;
};

struct Job {
    Job(const Engine& engine, const RegistrationOptions& options, const Scan& fixed, const Scan& moving);

    int dims() const { return grid.dims; }
    Metric metric() const { return options.metric == Metric::Auto ? Metric::LocalCorrelation : options.metric; }
    /// The value for the preset.
    template <class T>
    T choose(T fast, T usual, T accurate) const {
        return options.preset == Preset::Fast ? fast : options.preset == Preset::Default ? usual : accurate;
    }

    /// The search and the verdict sample the image of smaller extent, so that most samples overlap under the right
    /// pose.
    const Sketch& smaller() const { return movingIsSmaller ? movingSketch : sketch; }
    const Sketch& larger() const { return movingIsSmaller ? sketch : movingSketch; }
    /// A level with the smaller image in the place of the fixed one.
    Level fromSmaller(int index);
    /// Between poses from the fixed image and poses from the smaller one, either way.
    Matx44d turnedRound(const Matx44d& pose) const { return movingIsSmaller ? pose.inv() : pose; }

    Engine engine;
    RegistrationOptions options;
    Geometry grid; ///< The fixed image's.
    bool planar;   ///< Whether each image is a single slice, which can say nothing about motion out of its plane.
    Levels levels;
    int coarseLevel; ///< Where the smaller image has about 32 voxels a side.
    Sketch sketch;   ///< Of the fixed image at that level.
    Sketch movingSketch;
    bool movingIsSmaller;
    ProgressMeter progress;
    double match = 0; ///< How far above chance the linear fit is on the finest level, from 0 to 1.
};

} // namespace cv::oclreg::detail
