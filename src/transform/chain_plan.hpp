// Folds a transform and the geometry around it into steps, in doubles. transform/chain_abi.h describes a step.
#pragma once

#include "compute/program.hpp"
#include "transform/transform_impl.hpp"

namespace cv::oclreg::detail {

#include "transform/operations.h"

struct PlannedStep {
    int operation = STEP_NONE;
    Matx44d map = Matx44d::eye();
    Matx44d push = Matx44d::zeros();
    Transform owner; ///< The transform whose vectors it reads, if any.
    int depth = 0;   ///< Of its sum.
};

struct ChainPlan {
    /// `from` takes the chain's input to the world, and `to` the world to its output. Both are affine and invertible.
    /// `atVoxels` promises that the input is always whole numbers.
    ChainPlan(const Transform& transform, const Matx44d& from, const Matx44d& to, bool atVoxels);

    /// Whether every voxel lands on a voxel.
    bool keepsVoxels() const;
    /// Whether it starts with a cubic B-spline whose last axis is the input's, and rises with it.
    bool hasAlignedSpline(int dims) const;

    Matx44d head = Matx44d::eye();
    std::vector<PlannedStep> steps; ///< The first is never part of a sum.
};

/// The inverse of an affine matrix, accurate for any unit of length and any origin.
Matx44d invertAffine(const Matx44d& matrix);

/// Fills a Chain of floats or of doubles, and returns its other steps. place(owner) says where a step's vectors are.
template <class Chain, class Place>
auto fillChain(const ChainPlan& plan, Chain& chain, Place place) {
    const auto fill = [](auto& map, const Matx44d& matrix) {
        for (int k = 0; k < 16; ++k)
            map.m[k / 4][k % 4] = static_cast<std::decay_t<decltype(map.m[0][0])>>(matrix.val[k]);
    };
    chain = {};
    fill(chain.head, plan.head);
    std::vector<decltype(chain.first)> steps(plan.steps.size());
    for (size_t k = 0; k < steps.size(); ++k) {
        const PlannedStep& planned = plan.steps[k];
        const Image& vectors = planned.owner.impl().vectors;
        const Vec3i& size = vectors.geometry().size;
        fill(steps[k].map, planned.map);
        fill(steps[k].push, planned.push);
        steps[k].grid = {{size[0], size[1], size[2]}, 1};
        steps[k].shape.cubic = planned.owner.impl().cubic;
        steps[k].shape.coupling = static_cast<decltype(steps[k].shape.coupling)>(planned.owner.impl().coupling);
        steps[k].operation = planned.operation;
        steps[k].place = vectors.empty() ? planned.depth : place(planned.owner);
    }
    if (!steps.empty()) {
        chain.first = steps.front();
        steps.erase(steps.begin());
    }
    chain.others = static_cast<int>(steps.size());
    return steps;
}

} // namespace cv::oclreg::detail
