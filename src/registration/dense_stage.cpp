// The deformable and B-spline stages: which levels run, and how stiff the deformation is on each.
//
// Stiffness follows from the data. A coarse level is fitted at several stiffnesses, and each fit is judged on the
// finest level, whose detail it never saw. A fit to noise or to a difference in appearance does not carry over.
#include "metric/tune.hpp"
#include "registration/dense_level.hpp"
#include "registration/stages.hpp"

#include <optional>

namespace cv::oclreg::detail {
namespace {

constexpr int STIFFEST = 3;

class DenseStage {
public:
    DenseStage(Job& job, const Matx44d& pose, StageReport& report)
        : job_(job), pose_(pose), report_(report),
          model_(job.engine, job.grid, job.options.transform == TransformKind::BSpline),
          loosest_(model_.cubic() ? 2 : 0), stiffness_(std::max(loosest_, (int)tune("ST0", 1))) {
        while (sortedSides(job.grid)[0] / (job.levels[0].spacing * (2 << coarsest_)) >= tune("LONG", 20))
            ++coarsest_;
        field_ =
            zeroField(job.engine, model_.nodesFor(job.levels[coarsest_].fixed.geometry, job.levels[coarsest_].spacing));
    }

    Deformation run() {
        report_.metric = job_.options.metric == Metric::Auto ? "local-correlation + mind" : nameOf(job_.options.metric);
        report_.stopReason = StopReason::IterationLimit;
        for (int index = coarsest_; index >= 0 && !job_.progress.cancelled(); --index) {
            // Single pixels of poorly matching pictures are mostly noise.
            if (index == 0 && coarsest_ > 2 && job_.dims() == 2 && !matchesWell())
                break;
            fitLevel(index);
        }
        tuneLevel = -1;
        judge_.reset();
        return model_.finish(std::move(field_));
    }

private:
    void fitLevel(int index) {
        tuneLevel = index;
        const DenseLevel level(job_, model_, pose_, index);
        const auto voxels = static_cast<double>(level.voxels());
        const int usual = index == 0 && voxels > 1e6 ? tune("IT0", 15) : index <= 1 ? tune("IT1", 40) : tune("IT2", 40);
        const int iterations = job_.choose(usual / 2, usual, 2 * usual);
        const bool affordable = voxels < job_.choose(3e4, tune("TRY", 3e5), 2e6);
        const bool trial = index > 0 && affordable && (index >= (job_.dims() == 2 ? tune("VMIN2", 3) : 2) || matchesWell());

        const double share = std::pow(0.4, index), passed = index == coarsest_ ? 0 : 0.4 * share;
        int done = 0;
        const auto descend = [&](const Field& start, int stiffness) {
            return level.descend(start, stiffness + std::log2(job_.options.smoothness), iterations, [&] {
                ++report_.iterations;
                return job_.progress.advance(passed + (share - passed) *
                                                          std::min(++done / ((trial ? 3.0 : 1.0) * iterations), 1.0));
            });
        };
        const bool last = index <= 1;
        if (last)
            report_.initialCost = level.cost(field_);
        field_ = trial ? bestTrial(level, index, descend) : descend(field_, stiffness_);
        if (last)
            report_.finalCost = level.cost(field_);
        ++report_.levels;
    }

    /// Climbs from the current stiffness while the judge likes the fit better. Keeps the start if no fit beats it.
    Field bestTrial(const DenseLevel& level, int index, const std::function<Field(const Field&, int)>& descend) {
        Field best;
        double least = HUGE_VAL;
        const auto improves = [&](const Field& candidate, double margin = 0) {
            const double cost = judge().cost(candidate);
            if (tune("V", 0))
                printf(" %.4f", cost);
            if (!(cost < least - (margin > 0 ? margin * std::abs(least) : 0)))
                return false;
            least = cost;
            best = candidate;
            return true;
        };
        if (tune("V", 0))
            printf("level %d from %d:", index, stiffness_);
        const int first = stiffness_;
        improves(descend(field_, first));
        for (const int direction : {-1, 1}) {
            for (int next = first + direction; next >= loosest_ && next <= STIFFEST && improves(descend(field_, next));
                 next += direction)
                stiffness_ = next;
            if (stiffness_ != first)
                break;
        }
        if (level.voxels() < tune("DISC", 25000))
            improves(descend(level.leap(field_), stiffness_), tune("MARGIN", 0.05));
        if (job_.options.fixedLandmarks.empty() && tune("KEEP", 1))
            improves(field_);
        if (tune("V", 0))
            printf(" -> %d, match %.3f\n", stiffness_, job_.match);
        return best;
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
