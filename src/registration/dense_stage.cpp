// The deformable and B-spline stages: which levels run, and how stiff the deformation is on each.
//
// Stiffness follows from the data. A coarse level is fitted at several stiffnesses, and each fit is judged on a fine
// level, whose detail it never saw. A fit to noise or to a difference in appearance does not carry over.
#include "registration/dense_level.hpp"
#include "registration/stages.hpp"

#include <optional>

namespace cv::oclreg::detail {
namespace {

/// Nodes are 2^stiffness level spacings apart.
constexpr int STIFFEST = 3;
constexpr int LOOSEST_SPLINE = 2;

// The share of the judge's cost by which a rival has to win. Looser nodes always gain a little from shared noise; and
// a small organ that moves far, such as a heart, can cost the rest of a good match a little.
constexpr double LOOSENING_MARGIN = 0.05;
constexpr double LEAP_MARGIN = 0.035;
constexpr double KEEPING_MARGIN = 0.1;

/// Scans of one subject reach 0.15 to 0.6. Whole brains of two people, and neighbouring sections, stay under 0.1.
constexpr double GOOD_MATCH = 0.12;

constexpr double COARSEST_SIDE = 20;
constexpr size_t MOST_LEAP_VOXELS = 25000;
constexpr size_t MOST_JUDGE_VOXELS = 3000000;

class DenseStage {
public:
    DenseStage(Job& job, const Matx44d& pose, StageReport& report)
        : job_(job), pose_(pose), report_(report),
          model_(job.engine, job.grid, job.options.transform == TransformKind::BSpline),
          loosest_(model_.cubic() ? LOOSEST_SPLINE : 0), stiffness_(std::max(loosest_, 1)) {
        while (sortedSides(job.grid)[0] / (job.levels[0].spacing * (2 << coarsest_)) >= COARSEST_SIDE)
            ++coarsest_;
        const Level& level = job.levels[coarsest_];
        field_ = zeroField(job.engine, model_.nodesFor(level.fixed.geometry, level.spacing));
    }

    Deformation run() {
        report_.metric = job_.options.metric == Metric::Auto ? "local-correlation + mind" : nameOf(job_.options.metric);
        report_.stopReason = StopReason::IterationLimit;
        // Single pixels of large pictures that match poorly are mostly noise.
        const int finest = job_.dims() == 2 && coarsest_ > 2 && !matchesWell() ? 1 : 0;
        for (int index = coarsest_; index >= finest && !job_.progress.cancelled(); --index)
            fitLevel(index, index == finest);
        job_.engine.trim();
        return model_.finish(std::move(field_));
    }

private:
    using Descent = std::function<Field(const Field& start, double stiffness)>;

    void fitLevel(int index, bool last) {
        // The finest level needs by far the most memory, and none of what came before.
        if (index == 0) {
            judge_.reset();
            job_.engine.trim();
        }
        const DenseLevel level(job_, model_, pose_, index);
        const auto voxels = static_cast<double>(level.voxels());
        const int usual = index == 0 && voxels > 1e6 ? 20 : voxels > 3e5 ? 25 : 40;
        const int iterations = job_.choose(usual / 2, usual, 2 * usual);
        // A level close to the judge's shares its noise, and a 2D window holds less evidence than a 3D one.
        const int leastIndex = matchesWell() ? 1 : job_.dims() == 2 ? 3 : 2;
        const bool trial = index >= leastIndex && voxels < job_.choose(1e5, 3e5, 2e6);

        const double end = std::pow(0.4, index), begin = index == coarsest_ ? 0 : 0.4 * end;
        const double expected = (trial ? 3.0 : 1.0) * iterations;
        const int before = report_.iterations;
        const Descent descend = [&](const Field& start, double stiffness) {
            return level.descend(start, stiffness, iterations, [&] {
                const int done = report_.iterations++ - before;
                return job_.progress.advance(begin + (end - begin) * std::min(done / expected, 1.0));
            });
        };
        if (last)
            report_.initialCost = level.cost(field_);
        // Loose nodes won though the match is poor: the shapes differ in fine detail, as two brains do.
        const bool intricate = index == 0 && stiffness_ == 0 && !matchesWell();
        if (trial)
            fitByTrials(level, descend);
        else
            field_ = descend(field_, stiffness_ + userShift() - (intricate ? 2.2 : 0));
        if (last)
            report_.finalCost = level.cost(field_);
        ++report_.levels;
    }

    /// Climbs from the current stiffness while the judge likes the fit better.
    void fitByTrials(const DenseLevel& level, const Descent& descend) {
        Field start = field_, best = descend(start, stiffness_);
        double least = judge().cost(best);
        const auto wins = [&](const Field& candidate, double margin) {
            const double cost = judge().cost(candidate);
            if (!(cost < least - margin * std::abs(least)))
                return false;
            least = cost;
            best = candidate;
            return true;
        };

        const int first = stiffness_;
        while (stiffness_ > loosest_ && wins(descend(start, stiffness_ - 1), LOOSENING_MARGIN))
            --stiffness_;
        while (stiffness_ >= first && stiffness_ < STIFFEST && wins(descend(start, stiffness_ + 1), 0))
            ++stiffness_;

        if (level.voxels() < MOST_LEAP_VOXELS) {
            const Field leapt = level.leap(start);
            if (wins(descend(leapt, loosest_), LEAP_MARGIN)) {
                start = leapt;
                stiffness_ = loosest_;
            }
        }

        // Where the images look different, no fit at all may be best.
        if (job_.options.fixedLandmarks.empty() && wins(field_, matchesWell() ? KEEPING_MARGIN : 0))
            return;
        // Trials leave the user's setting out, or they would undo it.
        field_ = userShift() == 0 ? best : descend(start, stiffness_ + userShift());
    }

    const DenseLevel& judge() {
        if (!judge_) {
            int index = 0;
            while (index < coarsest_ && job_.levels[index].fixed.geometry.total() > MOST_JUDGE_VOXELS)
                ++index;
            judge_.emplace(job_, model_, pose_, index, true);
        }
        return *judge_;
    }

    bool matchesWell() const { return job_.match > GOOD_MATCH; }
    double userShift() const { return std::log2(job_.options.smoothness); }

    Job& job_;
    Matx44d pose_;
    StageReport& report_;
    DeformationModel model_;
    int loosest_, stiffness_, coarsest_ = 0;
    Field field_;
    std::optional<DenseLevel> judge_;
};

} // namespace

Deformation fitDeformation(Job& job, const Matx44d& pose, StageReport& report) {
    return DenseStage(job, pose, report).run();
}

} // namespace cv::oclreg::detail
