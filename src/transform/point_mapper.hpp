// Maps points on the host, in doubles.
#pragma once

#include "transform/chain_plan.hpp"

namespace cv::oclreg::detail {

/// Works in the spaces of the plan that it was made from. In 2D the third coordinate passes through.
class PointMapper {
public:
    virtual ~PointMapper() = default;
    virtual Vec3d map(const Vec3d& point) const = 0;
    virtual Matx33d jacobian(const Vec3d& point) const = 0;
    /// Finds the point that maps to `target`, as inverse.h does, and returns the distance by which it misses.
    virtual double findSource(const Vec3d& target, const Vec3d& within, const Vec3d& beyond, double tolerance,
                              Vec3d& point) const = 0;
};

template <int dims>
std::unique_ptr<PointMapper> makePointMapper(const ChainPlan& plan);
template <>
std::unique_ptr<PointMapper> makePointMapper<2>(const ChainPlan& plan);
template <>
std::unique_ptr<PointMapper> makePointMapper<3>(const ChainPlan& plan);

} // namespace cv::oclreg::detail
