#include "metric/pose_metric.hpp"

#include "metric/mind.hpp"
#include "metric/pair_statistics.hpp"
#include "metric/pose_patches.cl.hpp"
#include "metric/pose_points.cl.hpp"
#include "transform/homogeneous.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {

#include "metric/pose_metric.h"

namespace {

/// Patches that vary by under 1% of the range count for little.
constexpr float PATCH_NOISE_VARIANCE = 1e-4F;

class SampledMetric {
public:
    SampledMetric(const Engine& engine, Metric metric, const Level& level, const std::vector<Vec3d>& points,
                  const Matx44d& near)
        : engine_(engine), metric_(metric), moving_(level.moving), fixedGrid_(level.fixed.grid()),
          list_(gridOfList(static_cast<int>(points.size()))), fromFixed_(level.fixed.geometry.indexToWorld()),
          toMoving_(level.moving.geometry.worldToIndex()),
          toDescribed_(level.fixed.geometry.worldToIndex() * near.inv()) {
        const int dims = moving_.dims();
        points_ = engine.upload(coordinatePlanes(level.fixed.geometry.worldToIndex(), points, dims));
        patch_.side = metric != Metric::LocalCorrelation ? 1 : dims == 2 ? PATCH_SIDE_2D : PATCH_SIDE_3D;
        int perPatch = 1;
        for (int axis = 0; axis < dims; ++axis) {
            const double fitting = (fixedGrid_.size[axis] - 1.0) / patch_.side;
            patch_.step[axis] =
                static_cast<float>(std::min((dims == 2 ? 1.5 : 2) * level.voxelsPerSpacing()[axis], fitting));
            perPatch *= patch_.side;
        }
        values_ = engine.allocate(points.size() * perPatch);
        weights_ = engine.allocate(points.size() * perPatch);
        engine.map({programs::pose_patches, "samplePatches", dims}, gridOfList(list_.size[0], perPatch), points_,
                   patch_, level.fixed.values, level.fixed.weights, fixedGrid_, values_, weights_);
        if (metric == Metric::Mind)
            mind_ = describePair(engine, level, near);
    }

    std::vector<PoseCost> operator()(const std::vector<Pose>& poses) const {
        std::vector<PoseCost> costs;
        if (metric_ != Metric::LocalCorrelation) {
            for (const Pose& pose : poses)
                costs.push_back(ofPoints(pose));
            return costs;
        }
        std::vector<AnchoredPose> maps;
        maps.reserve(poses.size());
        for (const Pose& pose : poses)
            maps.push_back(inIndices(pose));
        const std::vector<double> sums = engine_.reduce(
            {programs::pose_patches, "correlatePatches", moving_.dims()},
            gridOfList(list_.size[0], static_cast<int>(poses.size())), POSE_SUMS, points_, patch_, values_, weights_,
            moving_.values, moving_.weights, moving_.grid(), engine_.upload(maps), PATCH_NOISE_VARIANCE);
        for (size_t k = 0; k < poses.size(); ++k)
            costs.push_back(fromSums(&sums[k * POSE_SUMS], toMoving_));
        return costs;
    }

    SampledMetric withMoving(const Scan& moving) const {
        SampledMetric other = *this;
        other.moving_ = moving;
        return other;
    }

private:
    AnchoredPose inIndices(const Pose& pose) const {
        return {toLinearMap(toMoving_ * pose.matrix * fromFixed_), toLinearMap(toMoving_ * pose.anchor * fromFixed_)};
    }

    PoseCost ofPoints(const Pose& pose) const {
        const int dims = moving_.dims(), count = list_.size[0];
        const AnchoredPose map = inIndices(pose);
        const Buffer warped = engine_.allocate(count), weights = engine_.allocate(count);
        engine_.map({programs::pose_points, "warpPoints", dims}, list_, points_, weights_, moving_.values,
                    moving_.weights, moving_.grid(), map, warped, weights);
        if (metric_ == Metric::Mind) {
            const std::vector<double> sums = engine_.reduce(
                {programs::pose_points, "compareDescriptors", dims}, list_, POSE_SUMS, points_, weights, mind_.fixed,
                mind_.moving, fixedGrid_, toLinearMap(toDescribed_ * pose.matrix * fromFixed_));
            return fromSums(sums.data(), toDescribed_);
        }
        const PairStatistics pairs = measurePairs(engine_, metric_, values_, warped, weights, count);
        std::vector<double> sums =
            engine_.reduce({programs::pose_points, "differentiatePairs", dims}, list_, POSE_SUMS, points_, values_,
                           weights, moving_.values, moving_.grid(), map.pose, pairs.slopes, pairs.binned);
        sums[SUM_COST] = pairs.cost * pairs.weight;
        sums[SUM_WEIGHT] = pairs.weight;
        return fromSums(sums.data(), toMoving_);
    }

    /// The kernel's matrix is toIndex * pose * fromFixed.
    PoseCost fromSums(const double* sums, const Matx44d& toIndex) const {
        const double weight = std::max(sums[SUM_WEIGHT], 1e-6);
        Matx44d gradient;
        for (int row = 0; row < 3; ++row)
            for (int column = 0; column < 4; ++column)
                gradient(row < moving_.dims() ? row : 3, column) = sums[SUM_GRADIENT + 4 * row + column] / weight;
        return {sums[SUM_COST] / weight, sums[SUM_WEIGHT] / list_.size[0], toIndex.t() * gradient * fromFixed_.t()};
    }

    Engine engine_;
    Metric metric_;
    Scan moving_;
    Grid fixedGrid_, list_;
    Matx44d fromFixed_, toMoving_, toDescribed_;
    Patch patch_{};
    Buffer points_, values_, weights_;
    MindPair mind_;
};

} // namespace

PoseMetric makePoseMetric(const Engine& engine, Metric metric, const Level& level, const std::vector<Vec3d>& points,
                          const Matx44d& near) {
    return SampledMetric(engine, metric, level, points, near);
}

std::function<PoseMetric(const Scan&)> preparePoseMetric(const Engine& engine, const Level& level,
                                                         const std::vector<Vec3d>& points) {
    const SampledMetric metric(engine, Metric::LocalCorrelation, level, points, Matx44d::eye());
    return [metric](const Scan& moving) { return metric.withMoving(moving); };
}

} // namespace cv::oclreg::detail
