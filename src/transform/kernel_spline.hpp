// The linear system of a spline through landmarks, after Bookstein (1989), and Davis and others (1997).
#pragma once

#include "transform/landmark_cloud.hpp"

namespace cv::oclreg::detail {

/// In the cloud's space, the displacement is a sum of terms that each have a vector as their coefficient: the kernel
/// about each landmark, then each coordinate, then 1.
class KernelSpline {
public:
    KernelSpline(int dims, const std::vector<Vec3d>& fixed, const SplineKernel& kernel);

    Transform through(const std::vector<Vec3d>& moving) const;
    /// The coefficients by the displacements of the landmarks, both as one list of components.
    Mat1d response() const;
    /// The displacements at `points` by the coefficients, likewise.
    Mat1d basisAt(const std::vector<Vec3d>& points) const;
    /// Landmarks in its index space.
    Geometry row() const;

    const Cloud cloud;
    const bool cubic; ///< In 3D the kernel is r or r^3, times I - coupling u u' for the unit vector u.
    const double coupling;

private:
    /// Components that are not coupled share their rows and columns.
    int block() const { return coupling == 0 ? 1 : 3; }
    Mat1d basisOf(const Mat1d& points) const;
    Mat1d solved(const Mat1d& displacements) const;
    Mat1d byComponent(const Mat1d& blocks) const;

    int dims_;
    std::vector<Vec3d> fixed_;
    double diagonal_;
};

} // namespace cv::oclreg::detail
