// What the stages of one registration share.
#pragma once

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

    Engine engine;
    RegistrationOptions options;
    Geometry grid; ///< The fixed image's.
    bool planar;   ///< Whether each image is a single slice, which can say nothing about motion out of its plane.
    Levels levels;
    int coarseLevel; ///< Where the smaller image has about 32 voxels a side.
    Sketch sketch;   ///< Of the fixed image at that level.
    ProgressMeter progress;
    double match = 0; ///< Match::excess on the finest level, once the linear stage has run.
};

} // namespace cv::oclreg::detail
