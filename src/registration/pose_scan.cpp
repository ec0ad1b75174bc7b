#include "registration/pose_scan.hpp"

#include "registration/pose_scan.cl.hpp"
#include "transform/linear_map.hpp"

#include <algorithm>
#include <numeric>

namespace cv::oclreg::detail {

#include "registration/pose_scan.h"

namespace {

/// Places for the source's centre: evenly spread (Roberts's sequence) over as much of the target as the source could be
/// a part of, and denser near the middle.
std::vector<Vec3d> candidateCentres(const Spread& source, const Spread& target, int dims, const PoseScan& scan) {
    Vec3d own, variances;
    Matx33d axes;
    eigen(source.covariance, own);
    eigen(target.covariance, variances, axes);
    const double root = dims == 2 ? 1.324717957244746 : 1.220744084605759;
    std::vector<Vec3d> centres;
    for (int k = 0; static_cast<int>(centres.size()) < scan.shifts; ++k) {
        Vec3d place;
        for (int axis = 0; axis < dims; ++axis)
            place[axis] = 2 * std::fmod(0.5 + k * std::pow(root, -1 - axis), 1.0) - 1;
        const double radius = norm(place);
        if (radius > 1)
            continue;
        for (int axis = 0; axis < dims; ++axis) {
            const double room =
                std::max(4 * (variances[axis] - 0.8 * own[dims - 1]), std::pow(scan.leastReach, 2) * variances[axis]);
            place[axis] *= std::sqrt(std::max(room, 0.0) * radius);
        }
        centres.push_back(target.mean + axes.t() * place);
    }
    return centres;
}

std::vector<ScanSample> sampleSource(const Sketch& source, const PoseScan& scan) {
    const Geometry& geometry = source.geometry();
    const Matx44d toIndex = geometry.worldToIndex(), toWorld = geometry.indexToWorld();
    std::vector<ScanSample> samples;
    for (const Vec3d& point : source.draw(scan.samples)) {
        Vec3i index = applyMatrix(toIndex, point);
        int voxel = 0;
        for (int axis = 2; axis >= 0; --axis) {
            index[axis] = std::clamp(index[axis], 0, geometry.size[axis] - 1);
            voxel = voxel * geometry.size[axis] + index[axis];
        }
        const Vec3f offset = (applyMatrix(toWorld, index) - source.spread().mean) / scan.unit,
                    edge = source.edge(voxel);
        samples.push_back({{offset[0], offset[1], offset[2]}, {edge[0], edge[1], edge[2]}, source.value(voxel)});
    }
    return samples;
}

std::vector<unsigned> packTarget(const Sketch& target) {
    std::vector<unsigned> words(target.geometry().total());
    for (int voxel = 0; voxel < static_cast<int>(words.size()); ++voxel) {
        if (target.weight(voxel) < 0.1F)
            continue;
        words[voxel] = saturate_cast<uchar>(1 + 254 * target.value(voxel));
        for (int axis = 0; axis < 3; ++axis)
            words[voxel] |= (static_cast<unsigned>(cvRound(127 * target.edge(voxel)[axis])) & 255U) << (8 + 8 * axis);
    }
    return words;
}

std::vector<float> scoreAll(const Engine& engine, const Sketch& source, const Sketch& target, const PoseScan& scan,
                            const std::vector<Vec3d>& centres) {
    const int dims = target.geometry().dims;
    const Matx44d toIndex = target.geometry().worldToIndex();
    std::vector<LinearMap> turns;
    for (const Matx33d& turn : scan.turns) {
        turns.push_back(toLinearMap(poseBetween({}, toIndex.get_minor<3, 3>(0, 0) * turn * scan.unit, {})));
        turns.push_back(toLinearMap(poseBetween({}, turn * std::pow(std::abs(determinant(turn)), -1.0 / dims), {})));
    }
    const std::vector<float> shifts = coordinatePlanes(toIndex, centres, dims);

    const size_t count = centres.size() * scan.turns.size();
    const Buffer scores = engine.allocate(count);
    engine.map({programs::pose_scan, "scorePoses", dims}, {{scan.shifts, static_cast<int>(scan.turns.size()), 1}, 1},
               engine.upload(turns), engine.upload(shifts), engine.upload(sampleSource(source, scan)), scan.samples,
               engine.upload(packTarget(target)), gridOf(target.geometry()), scores);
    return engine.download<float>(scores, count);
}

} // namespace

std::vector<Matx44d> scanPoses(const Engine& engine, const Sketch& source, const Sketch& target, const PoseScan& scan) {
    const Spread& spread = source.spread();
    const std::vector<Vec3d> centres = candidateCentres(spread, target.spread(), target.geometry().dims, scan);
    const std::vector<float> scores = scoreAll(engine, source, target, scan, centres);
    std::vector<int> order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    const auto ranked = order.begin() + std::min<ptrdiff_t>(8 * static_cast<ptrdiff_t>(scan.keep),
                                                            static_cast<ptrdiff_t>(order.size()));
    std::partial_sort(order.begin(), ranked, order.end(),
                      [&](int a, int b) { return scores[a] != scores[b] ? scores[a] > scores[b] : a < b; });

    const double apart = 2 * scan.unit;
    std::vector<Matx44d> poses;
    for (auto next = order.begin(); next != ranked && static_cast<int>(poses.size()) < scan.keep; ++next) {
        const Matx44d pose = poseBetween(spread.mean, scan.turns[*next / scan.shifts], centres[*next % scan.shifts]);
        const auto alike = [&](const Matx44d& other) { return distanceBetween(pose, other, spread) < apart; };
        if (std::none_of(poses.begin(), poses.end(), alike))
            poses.push_back(pose);
    }
    return poses;
}

} // namespace cv::oclreg::detail
