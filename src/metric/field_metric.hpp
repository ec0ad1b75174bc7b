// Similarity at every voxel, as a function of a displacement field.
#pragma once

#include "metric/mind.hpp"
#include "opencv2/oclreg/metric.hpp"

namespace cv::oclreg::detail {

/// moving(pose(x + field(x))) on the fixed grid, with the weights of both images.
Scan warpByField(const Engine& engine, const Level& level, const Matx44d& pose, const Buffer& field);

/// Compares fixed(x) with moving(pose(x + field(x))). Fields are planes of fixed voxels, one for each axis.
class CV_EXPORTS FieldMetric {
public:
    /// The cost is `metric` plus `mindShare` times MIND. Metric::Mind needs a share, and is that term alone.
    FieldMetric(const Engine& engine, const Level& level, const Matx44d& pose, Metric metric, double mindShare);

    /// The same with `gain` times the share of MIND.
    FieldMetric withMoreMind(double gain) const {
        FieldMetric metric = *this;
        metric.mindShare_ *= static_cast<float>(gain);
        return metric;
    }

    /// The mean over the voxels that count.
    double cost(const Buffer& field) const;
    /// The derivative of the sum over voxels, by a small step that is composed with the field.
    Buffer gradient(const Buffer& field) const;

private:
    Buffer correlate(const Scan& warped, bool measure) const;
    void addMind(const Buffer& field, const Scan& warped, bool measure, const Buffer& result) const;

    Engine engine_;
    Level level_;
    Matx44d pose_;
    Metric metric_;
    float mindShare_;
    Taps window_;
    MindPair mind_;
};

} // namespace cv::oclreg::detail
