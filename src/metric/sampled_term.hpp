// One term of a cost on sampled points. Evaluating it launches kernels, but reads nothing back.
#pragma once

#include "metric/sample_source.hpp"

namespace cv::oclreg::detail {

/// Starts to compile what these terms usually need.
std::vector<std::future<void>> compileTermsAhead(const Engine& engine, const SampledSettings& settings,
                                                 const std::vector<CostTerm>& terms, int dims);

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
