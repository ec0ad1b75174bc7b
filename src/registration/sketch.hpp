// A coarse scan on the host: where its detail lies, and sample points that favour it.
#pragma once

#include "metric/scan.hpp"
#include "transform/homogeneous.hpp"

namespace cv::oclreg::detail {

/// The mean and covariance of a set of world points.
struct Spread {
    Vec3d mean;
    Matx33d covariance;
};

Spread spreadOf(const std::vector<Vec3d>& points);

class Sketch {
public:
    Sketch(const Engine& engine, const Scan& scan);

    /// World points off the voxel grid, in memory order. The same `seed` gives the same points.
    std::vector<Vec3d> draw(int count, int seed = 0) const;
    /// Of the points that draw() gives.
    const Spread& spread() const { return spread_; }

    /// The part of `grid`, which has the same axes, outside which the scan is flat or does not count.
    Geometry detailedPart(const Geometry& grid) const;

    const Geometry& geometry() const { return geometry_; }
    float value(int voxel) const { return values_[voxel]; }
    float weight(int voxel) const { return weights_.empty() ? 1 : weights_[voxel]; }
    /// The direction of the world gradient: of unit length at clear edges, and shorter where the scan is flat.
    Vec3f edge(int voxel) const { return edges_[voxel]; }

private:
    Vec3d indexOf(int voxel) const;
    void findEdges();

    Geometry geometry_;
    std::vector<float> values_, weights_, density_;
    std::vector<Vec3f> edges_;
    double totalDensity_ = 0;
    Spread spread_;
    Vec3d firstDetail_ = Vec3d::all(HUGE_VAL), lastDetail_ = Vec3d::all(-HUGE_VAL);
};

/// The root mean square distance between the images under two poses of points with this spread.
double distanceBetween(const Matx44d& a, const Matx44d& b, const Spread& spread);

} // namespace cv::oclreg::detail
