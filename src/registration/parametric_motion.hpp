// The transform that registerParametric() fits, on the host.
#pragma once

#include "metric/point_mask.hpp"
#include "opencv2/oclreg/parametric.hpp"
#include "transform/kernel_spline.hpp"

#include <optional>

namespace cv::oclreg::detail {

/// The centred B-spline of any order.
double splineBasis(int order, double x);

class ParametricMotion {
public:
    using Values = std::vector<double>;

    ParametricMotion(const ParametricOptions& options, const Geometry& fixed);

    /// Carries a B-spline over to the nodes of `level`.
    void beginLevel(const ParametricLevel& level);

    bool isSpline() const { return options_.model == MotionModel::BSpline; }
    const Geometry& nodes() const { return nodes_; }
    /// A point amid those that the transform moves.
    Vec3d centre() const;
    const std::optional<KernelSpline>& kernelSpline() const { return kernelSpline_; }
    /// Of the kernel spline.
    const Mat1d& response() const { return response_; }
    /// 1 / sqrt(scale) for each parameter.
    const Values& rates() const { return rates_; }
    Transform fitted(const Values& values) const;
    /// Where the fitted transform is read for these indices of `grid`.
    std::vector<Vec3d> inputsAt(const Geometry& grid, const std::vector<Vec3f>& indices) const;
    /// How fast each input moves when the parameters move along `direction`.
    std::vector<Vec3d> velocities(const std::vector<Vec3d>& inputs, const Values& direction) const;
    /// By the scaled parameters, with as many rows for each input. Not for a B-spline.
    Mat1d jacobians(const std::vector<Vec3d>& inputs) const;

    Values parameters;

private:
    void startLinear();
    void startKernelSpline();
    void coverInitialImage();
    Geometry nodesFor(const Vec3d& spacing) const;

    const ParametricOptions& options_;
    Geometry covered_; ///< The fixed grid; for a B-spline, around its image under the initial transform.
    Vec3d stretch_ = Vec3d::all(1);
    Geometry nodes_;
    Values rates_;
    std::vector<Vec3d> landmarks_; ///< Where the kernel spline reads the fixed ones.
    std::optional<KernelSpline> kernelSpline_;
    Mat1d response_;
};

} // namespace cv::oclreg::detail
