#include "registration/sketch.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

Sketch::Sketch(const Engine& engine, const Scan& scan)
    : geometry_(scan.geometry), values_(engine.download<float>(scan.values, geometry_.total())) {
    if (!scan.weights.empty())
        weights_ = engine.download<float>(scan.weights, geometry_.total());
    findEdges();
    spread_ = spreadOf(draw(1024));
}

Vec3d Sketch::indexOf(int voxel) const {
    const int row = voxel / geometry_.size[0];
    return Vec3i(voxel % geometry_.size[0], row % geometry_.size[1], row / geometry_.size[1]);
}

void Sketch::findEdges() {
    const Vec3i& size = geometry_.size;
    const Vec3i stride(1, size[0], size[0] * size[1]);
    // Scaled by a spacing, which keeps floats in range for any unit of length.
    const Matx33f toWorld = geometry_.worldToIndex().get_minor<3, 3>(0, 0).t() * geometry_.spacing[0];
    edges_.resize(values_.size());
    double sum = 0, sumOfSquares = 0;
    Vec3i at;
    int voxel = 0;
    for (at[2] = 0; at[2] < size[2]; ++at[2])
        for (at[1] = 0; at[1] < size[1]; ++at[1])
            for (at[0] = 0; at[0] < size[0]; ++at[0], ++voxel) {
                Vec3f slope;
                for (int axis = 0; axis < geometry_.dims; ++axis)
                    slope[axis] = values_[voxel + (at[axis] + 1 < size[axis] ? stride[axis] : 0)] -
                                  values_[voxel - (at[axis] > 0 ? stride[axis] : 0)];
                edges_[voxel] = toWorld * slope;
                const float square = edges_[voxel].dot(edges_[voxel]);
                sum += weight(voxel) * std::sqrt(square);
                sumOfSquares += weight(voxel) * square;
            }

    // This mean ignores flat background. Slopes well below it are likely noise.
    const auto faint = static_cast<float>(0.2 * sumOfSquares / std::max(sum, 1e-20) + 1e-12);
    density_.resize(values_.size());
    for (voxel = 0; voxel < static_cast<int>(values_.size()); ++voxel) {
        Vec3f& edge = edges_[voxel];
        edge /= std::sqrt(edge.dot(edge) + faint * faint);
        density_[voxel] = weight(voxel) * (std::sqrt(edge.dot(edge)) + 1e-3F);
        totalDensity_ += density_[voxel];
        if (weight(voxel) > 0 && edge.dot(edge) > 1e-6F) {
            const Vec3d index = indexOf(voxel);
            for (int axis = 0; axis < 3; ++axis) {
                firstDetail_[axis] = std::min(firstDetail_[axis], index[axis]);
                lastDetail_[axis] = std::max(lastDetail_[axis], index[axis]);
            }
        }
    }
}

Geometry Sketch::detailedPart(const Geometry& grid) const {
    if (firstDetail_[0] > lastDetail_[0])
        return grid;
    const Matx44d toGrid = grid.worldToIndex() * geometry_.indexToWorld();
    // Central differences see detail from one voxel away. A finer grid needs only a few of its own voxels as a margin.
    Vec3d from, to;
    for (int axis = 0; axis < 3; ++axis) {
        const double spare = std::max(1 - 2 * grid.spacing[axis] / geometry_.spacing[axis], 0.0);
        from[axis] = firstDetail_[axis] - 0.5 + (firstDetail_[axis] > 0 ? spare : 0);
        to[axis] = lastDetail_[axis] + 0.5 - (lastDetail_[axis] + 1 < geometry_.size[axis] ? spare : 0);
    }
    const Vec3d low = applyMatrix(toGrid, from), high = applyMatrix(toGrid, to);
    Geometry part = grid;
    Vec3d first;
    for (int axis = 0; axis < grid.dims; ++axis) {
        first[axis] = std::max(cvFloor(low[axis] + 0.01), 0);
        part.size[axis] =
            std::max(std::min(cvCeil(high[axis] - 0.01), grid.size[axis] - 1) + 1 - static_cast<int>(first[axis]), 1);
    }
    part.origin = applyMatrix(grid.indexToWorld(), first);
    return part;
}

Spread spreadOf(const std::vector<Vec3d>& points) {
    const double share = 1 / static_cast<double>(points.size());
    Spread spread;
    for (const Vec3d& point : points)
        spread.mean += point * share;
    for (const Vec3d& point : points)
        spread.covariance += (point - spread.mean) * (point - spread.mean).t() * share;
    return spread;
}

std::vector<Vec3d> Sketch::draw(int count, int seed) const {
    const Matx44d toWorld = geometry_.indexToWorld();
    const int last = static_cast<int>(density_.size()) - 1;
    RNG random(0x9e3779b97f4a7c15ULL * (seed + 1));
    std::vector<Vec3d> points(count);
    double passed = 0;
    int voxel = 0;
    // One point from each equal share of the density.
    for (int k = 0; k < count; ++k) {
        const double place = (k + random.uniform(0.0, 1.0)) * totalDensity_ / count;
        while (voxel < last && passed + density_[voxel] <= place)
            passed += density_[voxel++];
        Vec3d index = indexOf(voxel);
        for (int axis = 0; axis < geometry_.dims; ++axis)
            index[axis] += geometry_.size[axis] > 1 ? random.uniform(-0.5, 0.5) : 0;
        points[k] = applyMatrix(toWorld, index);
    }
    return points;
}

double distanceBetween(const Matx44d& a, const Matx44d& b, const Spread& spread) {
    const Matx33d linear = (a - b).get_minor<3, 3>(0, 0);
    const Vec3d shift = applyMatrix(a, spread.mean) - applyMatrix(b, spread.mean);
    return std::sqrt(shift.dot(shift) + (linear * spread.covariance).ddot(linear));
}

} // namespace cv::oclreg::detail
