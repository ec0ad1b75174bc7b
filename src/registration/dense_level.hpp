// The dense solver on one level of the pyramid.
#pragma once

#include "metric/field_metric.hpp"
#include "registration/deformation_model.hpp"
#include "registration/job.hpp"

namespace cv::oclreg::detail {

class DenseLevel {
public:
    /// `isJudge` leaves out the costly MIND term where it is not the metric itself.
    DenseLevel(Job& job, const DeformationModel& model, const Matx44d& pose, int index, bool isJudge = false);

    const Level& level() const { return level_; }
    size_t voxels() const { return level_.fixed.geometry.total(); }
    double cost(const Field& nodes) const;

    /// Descends from `start` with nodes 2^stiffness level spacings apart, calling `proceed` before each iteration. The
    /// result has no folds.
    Field descend(const Field& start, double stiffness, int iterations, const std::function<bool()>& proceed) const;

    /// `start` after a discrete search for large motion.
    Field leap(const Field& start) const;

private:
    const Job& job_;
    const DeformationModel& model_;
    Matx44d pose_;
    Level level_;
    FieldMetric metric_;
};

} // namespace cv::oclreg::detail
