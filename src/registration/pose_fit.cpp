#include "registration/pose_fit.hpp"

#include "optimizer/lbfgs.hpp"

namespace cv::oclreg::detail {
namespace {

Matx44d unitMatrix(int row, int column) {
    Matx44d matrix;
    matrix(row, column) = 1;
    return matrix;
}

std::vector<Matx44d> generatorsOf(TransformKind kind, const std::vector<int>& axes) {
    std::vector<Matx44d> generators;
    Matx44d zoom;
    for (const int row : axes) {
        generators.push_back(unitMatrix(row, 3));
        zoom += unitMatrix(row, row);
        for (const int column : axes)
            if (kind >= TransformKind::Affine)
                generators.push_back(unitMatrix(row, column));
            else if (kind >= TransformKind::Rigid && row < column)
                generators.push_back(unitMatrix(row, column) - unitMatrix(column, row));
        if (kind == TransformKind::Homography)
            generators.push_back(unitMatrix(3, row));
    }
    if (kind == TransformKind::Similarity)
        generators.push_back(zoom);
    return generators;
}

/// Taylor's series, which converges fast since a step is a fraction of the image.
Matx44d exponential(const Matx44d& motion) {
    Matx44d sum = Matx44d::eye() + motion, term = motion;
    for (int k = 2; k < 40 && term.ddot(term) > 1e-26; ++k) {
        term = term * motion * (1.0 / k);
        sum += term;
    }
    return sum;
}

} // namespace

PoseFamily::PoseFamily(TransformKind kind, const Geometry& fixed, bool planar, const Spread& spread, double unit) {
    // The nearest rotation to the grid's axes: a sheared frame would make rigid steps shear.
    Matx31d stretches;
    Matx33d u, vt;
    SVD::compute(fixed.direction, stretches, u, vt);
    const Matx33d frame = u * vt;
    const double radius = std::max(std::sqrt(trace(spread.covariance)), unit);
    toWorld_ = poseBetween({}, frame * radius, spread.mean);
    fromWorld_ = poseBetween(spread.mean, frame.t() * (1 / radius), {});

    std::vector<int> axes;
    for (int axis = 0; axis < fixed.dims; ++axis)
        if (!planar || fixed.size[axis] > 1)
            axes.push_back(axis);
    // The floor keeps steps across a thin slab as small as those along it.
    const Matx33d covariance = frame.t() * spread.covariance * frame * (1 / (radius * radius)) + Matx33d::eye() * 0.05;
    const Matx44d moments = poseBetween({}, covariance, {});
    for (const Matx44d& generator : generatorsOf(kind, axes))
        generators_.push_back(generator * (unit / radius / std::sqrt((generator * moments).ddot(generator))));
}

Matx44d PoseFamily::stepped(const Matx44d& pose, const std::vector<double>& step) const {
    Matx44d motion;
    for (size_t k = 0; k < step.size(); ++k)
        motion += generators_[k] * step[k];
    return pose * toWorld_ * exponential(motion) * fromWorld_;
}

std::vector<double> PoseFamily::project(const Matx44d& pose, const Matx44d& gradient) const {
    const Matx44d byMotion = (pose * toWorld_).t() * gradient * fromWorld_.t();
    std::vector<double> slopes;
    slopes.reserve(generators_.size());
    for (const Matx44d& generator : generators_)
        slopes.push_back(byMotion.ddot(generator));
    return slopes;
}

std::vector<FittedPose> fitPoses(const PoseMetric& metric, const PoseFamily& family, const std::vector<Matx44d>& starts,
                                 const FitLimits& limits) {
    std::vector<Lbfgs> searches(starts.size(), Lbfgs({0.5, 2, limits.shortestStep}));
    std::vector<FittedPose> fits;
    fits.reserve(starts.size());
    for (const Matx44d& start : starts)
        fits.push_back({start});

    for (int round = 0; round < limits.evaluations; ++round) {
        std::vector<size_t> running;
        std::vector<Pose> trials;
        for (size_t k = 0; k < fits.size(); ++k)
            if (!fits[k].converged) {
                running.push_back(k);
                trials.push_back({family.stepped(fits[k].matrix, searches[k].step()), starts[k]});
            }
        if (running.empty())
            break;
        const std::vector<PoseCost> costs = metric(trials);
        for (size_t k = 0; k < running.size(); ++k) {
            FittedPose& fit = fits[running[k]];
            Lbfgs& search = searches[running[k]];
            if (search.report(costs[k].cost, family.project(trials[k].matrix, costs[k].gradient)))
                fit.matrix = trials[k].matrix;
            if (fit.evaluations++ == 0)
                fit.initialCost = costs[k].cost;
            fit.cost = search.cost();
            fit.overlap = costs[k].overlap;
            fit.converged = search.converged();
        }
    }
    return fits;
}

} // namespace cv::oclreg::detail
