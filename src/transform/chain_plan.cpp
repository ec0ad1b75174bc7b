#include "transform/chain_plan.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclreg::detail {
namespace {

bool isWhole(const Matx44d& matrix) {
    return std::all_of(matrix.val, matrix.val + 16, [](double x) { return std::abs(x - std::round(x)) < 1e-9; });
}

/// Linear transforms gather in `toWorld_` until a step needs the point in a space of its own.
class Planner {
public:
    Planner(ChainPlan& plan, const Matx44d& from, bool atVoxels)
        : plan_(plan), space_(invertAffine(from)), toWorld_(from), atVoxels_(atVoxels) {}

    void add(const Transform& transform) {
        const Transform::Impl& impl = transform.impl();
        switch (impl.kind) {
        case Transform::Kind::Affine: toWorld_ = impl.matrix * toWorld_; break;
        case Transform::Kind::Homography:
            plan_.steps.push_back({STEP_PROJECT, space_ * impl.matrix * toWorld_, {}, {}});
            toWorld_ = invertAffine(space_);
            break;
        case Transform::Kind::Composition:
            for (const Transform& part : impl.parts)
                add(part);
            break;
        case Transform::Kind::Sum: addSum(impl.parts); break;
        default: addDisplacement(transform);
        }
    }

    /// Makes the last step end in the space that `space` takes the world to.
    void enter(const Matx44d& space) {
        const Matx44d change = space * toWorld_;
        Matx44d& map = plan_.steps.empty() ? plan_.head : plan_.steps.back().map;
        map = change * map;
        if (!plan_.steps.empty())
            plan_.steps.back().push = change * plan_.steps.back().push;
        space_ = space;
        toWorld_ = invertAffine(space);
    }

private:
    void addDisplacement(const Transform& transform) {
        const Transform::Impl& impl = transform.impl();
        enter(impl.vectors.geometry().worldToIndex());
        int operation = STEP_THIN_PLATE;
        if (impl.kind == Transform::Kind::BSpline)
            operation = STEP_BSPLINE_1 + impl.order - 1;
        else if (impl.kind == Transform::Kind::Field)
            operation = impl.order == 0 || (atVoxels_ && plan_.keepsVoxels()) ? STEP_NEAREST_FIELD : STEP_LINEAR_FIELD;
        plan_.steps.push_back({operation, space_ * impl.matrix * toWorld_, space_, transform});
    }

    /// T0(x) + T1(x) - x is the same in every affine space, so the parts meet in the current one.
    void addSum(const std::vector<Transform>& parts) {
        const Matx44d space = space_;
        const int depth = depth_++;
        const auto mark = [&](int operation) {
            enter(space);
            plan_.steps.push_back({operation, Matx44d::eye(), {}, {}, depth});
        };
        if (plan_.steps.empty())
            plan_.steps.push_back({STEP_PROJECT, Matx44d::eye(), {}, {}});
        mark(STEP_BEGIN_SUM);
        for (const Transform& part : parts) {
            add(part);
            mark(STEP_ADD_PART);
        }
        mark(STEP_END_SUM);
        --depth_;
    }

    ChainPlan& plan_;
    Matx44d space_;   ///< From the world to the space last entered.
    Matx44d toWorld_; ///< From the end of the last step.
    bool atVoxels_;
    int depth_ = 0;
};

} // namespace

ChainPlan::ChainPlan(const Transform& transform, const Matx44d& from, const Matx44d& to, bool atVoxels) {
    Planner planner(*this, from, atVoxels);
    planner.add(transform);
    planner.enter(to);
    // What is left of two equal directions that cancel.
    const double noise = 1e-12 * std::hypot(head(0, 0), head(0, 1), head(0, 2));
    for (int k = 0; k < 9; ++k)
        if (k % 4 != 0 && std::abs(head(k / 3, k % 3)) < noise)
            head(k / 3, k % 3) = 0;
}

bool ChainPlan::keepsVoxels() const {
    return steps.empty() && isWhole(head);
}

bool ChainPlan::hasAlignedSpline(int dims) const {
    const int last = dims - 1;
    bool aligned = !steps.empty() && steps[0].operation == STEP_BSPLINE_3 && head(last, last) > 0;
    for (int axis = 0; axis < last; ++axis)
        aligned = aligned && head(axis, last) == 0 && head(last, axis) == 0;
    return aligned;
}

Matx44d invertAffine(const Matx44d& matrix) {
    const Matx33d inverse = matrix.get_minor<3, 3>(0, 0).inv();
    Matx44d result = Matx44d::eye();
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column) {
            result(row, column) = inverse(row, column);
            result(row, 3) -= inverse(row, column) * matrix(column, 3);
        }
    return result;
}

} // namespace cv::oclreg::detail
