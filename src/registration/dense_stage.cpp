// The deformable and B-spline stages: which levels run, and how stiff the deformation is on each.
//
// Stiffness follows from the data. A coarse level is fitted at several stiffnesses, and each fit is judged on a fine
// level, whose detail it never saw. A fit to noise or to a difference in appearance does not carry over.
#include "metric/tune.hpp"
#include "registration/dense_level.hpp"
#include "registration/stages.hpp"

#include <optional>

namespace cv::oclreg::detail {
namespace {

/// Nodes are 2^stiffness level spacings apart.
constexpr int STIFFEST = 3;
constexpr int LOOSEST_SPLINE = 2;

class DenseStage {
public:
    DenseStage(Job& job, const Matx44d& pose, StageReport& report)
        : job_(job), pose_(pose), report_(report),
          model_(job.engine, job.grid, job.options.transform == TransformKind::BSpline),
          loosest_(model_.cubic() ? LOOSEST_SPLINE : 0), stiffness_(std::max(loosest_, 1)) {
        while (sortedSides(job.grid)[0] / (job.levels[0].spacing * (2 << coarsest_)) >= tune("LONG", 20))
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
        judge_.reset();
        return model_.finish(std::move(field_));
    }

private:
    using Descent = std::function<Field(const Field& start, double stiffness)>;

    void fitLevel(int index, bool last) {
        tuneLevel = index;
        const DenseLevel level(job_, model_, pose_, index);
        const auto voxels = static_cast<double>(level.voxels());
        const int usual = index == 0 && voxels > 1e6 ? tune("IT0", 15)
                          : voxels > 3e5             ? tune("IT1", 25)
                                                     : tune("IT2", 40);
        const int iterations = job_.choose(usual / 2, usual, 2 * usual);
        // A level close to the judge's shares its noise, and a 2D window holds less evidence than a 3D one.
        const int leastIndex = matchesWell() ? 1 : job_.dims() == 2 ? tune("VMIN2", 3) : 2;
        const bool trial = index >= leastIndex && voxels < job_.choose(1e5, tune("TRY", 3e5), 2e6);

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
        if (trial)
            fitByTrials(level, descend);
        else
            field_ = descend(field_, stiffness_ + userShift() -
                                         (stiffness_ == 0 && index == 0 && !matchesWell() ? tune("INTS", 1.8) : 0));
        if (last)
            report_.finalCost = level.cost(field_);
        ++report_.levels;
        tuneLevel = -1;
    }

    /// Climbs from the current stiffness while the judge likes the fit better. Margins are shares of the cost.
    void fitByTrials(const DenseLevel& level, const Descent& descend) {
        Field start = field_, best = descend(start, stiffness_);
        double least = judge().cost(best), gain = 0;
        const auto wins = [&](const Field& candidate, double margin) {
            const double cost = judge().cost(candidate);
            gain = (least - cost) / std::abs(least);
            if (tune("V", 0))
                printf(" %.3f", gain);
            if (!(gain > margin))
                return false;
            least = cost;
            best = candidate;
            return true;
        };
        if (tune("V", 0))
            printf("level from %d:", stiffness_);
        const int first = stiffness_;
        while (stiffness_ > loosest_ && wins(descend(start, stiffness_ - 1), tune("LOOSE", 0.03)))
            --stiffness_;
        while (stiffness_ >= first && stiffness_ < STIFFEST && wins(descend(start, stiffness_ + 1), 0))
            ++stiffness_;

        if (level.voxels() < tune("DISC", 25000)) {
            const Field leapt = level.leap(start);
            if (wins(descend(leapt, stiffness_), tune("MARGIN", 0.05)))
                start = leapt;
        }
        if (tune("V", 0))
            printf(" -> %d\n", stiffness_);
        // Where the images look different, no fit at all may be best.
        if (!matchesWell() && job_.options.fixedLandmarks.empty() && wins(field_, 0))
            return;
        // Trials leave the user's setting out, or they would undo it.
        field_ = userShift() == 0 ? best : descend(start, stiffness_ + userShift());
    }

    const DenseLevel& judge() {
        if (!judge_) {
            int index = 0;
            while (index < coarsest_ && job_.levels[index].fixed.geometry.total() > tune("JUDGE", 3e6))
                ++index;
            judge_.emplace(job_, model_, pose_, index, true);
        }
        return *judge_;
    }

    bool matchesWell() const { return job_.match > tune("WELL", 0.12); }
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
