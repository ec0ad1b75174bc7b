// Draws the points at which a term is evaluated.
#pragma once

#include "metric/sampled_landmarks.hpp"

namespace cv::oclreg::detail {

/// What the terms of all levels share, with the names and meanings of ParametricOptions.
struct SampledSettings {
    MotionModel model;
    int splineOrder;
    Transform initial;
    bool addToInitial;
    std::vector<Vec3d> fixedLandmarks, movingLandmarks;
    int seed;
};

/// What the terms of a level share.
struct SampledScene {
    Engine engine;
    const SampledSettings& settings;
    Vec3d centre;   ///< Kernels measure positions from here.
    Geometry nodes; ///< Of a B-spline.
    int parameters;
    const SampledLandmarks* landmarks; ///< Of a kernel spline.
};

/// The points of a term, after the initial transform.
class SampleSource {
public:
    SampleSource(const SampledScene& scene, const CostTerm& term, SampledImage& fixed);

    int count() const { return drawing_.count; }
    /// The points in runs, padded.
    Grid grid() const;
    /// Fills `samples` with set `number`, unless they hold it already.
    void draw(const Buffer& samples, int number);
    /// The planes that `samples` must have.
    int planes() const { return withTargets() ? SAMPLE_PLANES : PLANE_TARGET; }
    /// For the bending energy after a non-linear initial transform, its derivatives at the points. Otherwise empty.
    const Buffer& derivatives() const { return derivatives_; }

private:
    bool withTargets() const;

    SampledScene scene_;
    CostTerm term_;
    Geometry geometry_;
    KernelChain initial_;
    std::optional<KernelChain> centredInitial_;
    float differenceStep_ = 0;
    PointBox box_;
    Drawing drawing_{};
    int order_ = 1;
    Placement maskPlace_;
    Buffer list_, targets_, values_, mask_, derivatives_;
    std::optional<int> drawn_;
};

inline bool comparesImages(const CostTerm& term) {
    return term.kind <= CostTerm::Kind::NormalizedMutualInformation;
}

inline bool measuresDistance(const CostTerm& term) {
    return term.kind >= CostTerm::Kind::SquaredDisplacement;
}

/// Whether the bending energy needs the derivatives of the initial transform.
inline bool followsCurvedInitial(const SampledSettings& settings) {
    return !settings.addToInitial && !settings.initial.isLinear();
}

} // namespace cv::oclreg::detail
