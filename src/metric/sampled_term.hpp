// One term of a cost on sampled points. Evaluating it launches kernels, but reads nothing back.
#pragma once

#include "metric/sampled_landmarks.hpp"

namespace cv::oclreg::detail {

/// What the terms of a level share.
struct SampledScene {
    Engine engine;
    const ParametricOptions& options;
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
inline bool followsCurvedInitial(const ParametricOptions& options) {
    return !options.addToInitial && !options.initial.isLinear();
}

/// Starts to compile what the terms of the first level usually need.
std::vector<std::future<void>> compileTermsAhead(const Engine& engine, const ParametricOptions& options, int dims);

class SampledTerm {
public:
    SampledTerm(const SampledScene& scene, const CostTerm& term, SampledImage& fixed, SampledImage& moving);

    int count() const { return source_.count(); }
    double leastCount() const { return comparison_.leastCount; }
    /// Leaves the cost and its gradient on the set of points `number` at `outlet`.
    void evaluate(const Buffer& parameters, int number, const TermOutlet& outlet);

private:
    void prepareComparison(SampledImage& fixed, SampledImage& moving);
    void prepareBending();
    void weighHistogram() const;
    void pull(const Buffer& parameters) const;

    SampledScene scene_;
    CostTerm term_;
    SampleSource source_;
    Grid grid_;
    int dims_, entries_, parts_, nodeRun_ = 0, nodeCopies_ = 0, binParts_ = 1;
    int nodeOrder_ = 0, bendPlanes_ = 0;
    Motion motion_{};
    Comparison comparison_{};
    Placement image_{}, maskPlace_{};
    LinearMap slopeToWorld_{}, toNodes_{};
    Vec2f middles_;
    Buffer samples_, moving_, mask_, pairSums_, pullSums_, binSums_, logs_, bends_, nodeSums_;
};

} // namespace cv::oclreg::detail
