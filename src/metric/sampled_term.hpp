// One term of a cost on sampled points. Evaluating it launches kernels, but reads nothing back.
#pragma once

#include "compute/term_outlet.hpp"
#include "metric/sampled_image.hpp"
#include "transform/kernel_chain.hpp"

namespace cv::oclreg::detail {

/// What the terms of a level share.
struct SampledScene {
    Engine engine;
    const ParametricOptions& options;
    Vec3d centre;   ///< Kernels measure positions from here.
    Geometry nodes; ///< Of a B-spline.
    int parameters;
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

private:
    SampledScene scene_;
    CostTerm term_;
    Geometry geometry_;
    KernelChain initial_;
    PointBox box_;
    Drawing drawing_{};
    int order_ = 1;
    Placement maskPlace_;
    Buffer list_, targets_, values_, mask_;
    std::optional<int> drawn_;
};

inline bool comparesImages(const CostTerm& term) {
    return term.kind <= CostTerm::Kind::NormalizedMutualInformation;
}

inline bool measuresDistance(const CostTerm& term) {
    return term.kind >= CostTerm::Kind::SquaredDisplacement;
}

class SampledTerm {
public:
    SampledTerm(const SampledScene& scene, const CostTerm& term, SampledImage& fixed, SampledImage& moving);

    int count() const { return source_.count(); }
    double leastCount() const { return comparison_.leastCount; }
    /// Leaves the cost and its gradient on the set of points `number` at `outlet`.
    void evaluate(const Buffer& parameters, int number, const TermOutlet& outlet);

private:
    void prepareComparison(SampledImage& fixed, SampledImage& moving);
    void weighHistogram() const;
    void pull(const Buffer& parameters) const;

    SampledScene scene_;
    CostTerm term_;
    SampleSource source_;
    Grid grid_;
    int dims_, entries_, parts_, nodeRun_ = 0, nodeCopies_ = 0, binParts_ = 1;
    Motion motion_{};
    Comparison comparison_{};
    Placement image_{}, maskPlace_{};
    LinearMap slopeToWorld_{}, nodeMetric_{};
    Vec2f middles_;
    Buffer samples_, moving_, mask_, pairSums_, pullSums_, binSums_, logs_, bends_, nodeSums_;
};

} // namespace cv::oclreg::detail
