// The start search: scan all poses coarsely, then refine ever fewer of them ever more carefully.
#include "registration/pose_scan.hpp"
#include "registration/stages.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

// Scanners and cameras mostly agree on where things are and which way is up, so any other pose has to win clearly.
constexpr double HEADER_FAVOUR = 1.1;
constexpr double UPRIGHT_FAVOUR = 1.15;

/// About the squared correlation of unrelated patches.
constexpr double CHANCE_CORRELATION = 0.1;

/// Alexa's super-Fibonacci spiral (CVPR 2022), which covers all rotations evenly.
std::vector<Matx33d> spatialTurns(int count) {
    std::vector<Matx33d> turns = {Matx33d::eye()};
    for (int k = 0; k < count; ++k) {
        const double s = k + 0.5, inner = std::sqrt(s / count), outer = std::sqrt(1 - s / count);
        const double alpha = CV_2PI * s / std::sqrt(2.0), beta = CV_2PI * s / 1.533751168755204;
        turns.push_back(rotationOf(outer * std::cos(beta),
                                   {inner * std::sin(alpha), inner * std::cos(alpha), outer * std::sin(beta)}));
    }
    return turns;
}

/// Turns about `normal`, zoomed within its plane by up to `zooms` steps each way, and then tilted.
std::vector<Matx33d> planarTurns(const Matx33d& tilt, const Vec3d& normal, int zooms) {
    constexpr int angles = 36;
    const Matx33d across = normal * normal.t();
    std::vector<Matx33d> turns;
    for (int zoom = -zooms; zoom <= zooms; ++zoom)
        for (int k = 0; k < angles; ++k) {
            const double half = CV_PI * k / angles;
            turns.push_back(tilt * rotationOf(std::cos(half), normal * std::sin(half)) *
                            (across + (Matx33d::eye() - across) * std::pow(2.0, zoom / 4.0)));
        }
    return turns;
}

Vec3d sliceNormal(const Geometry& geometry) {
    const int axis = geometry.size[2] == 1 ? 2 : geometry.size[1] == 1 ? 1 : 0;
    return normalize(Vec3d(geometry.direction.inv().row(axis).val));
}

/// The least turn that lays one slice into the plane of another.
Matx33d turnBetween(const Vec3d& normal, const Vec3d& other) {
    const Vec3d halfway = normalize(normal + (normal.dot(other) < 0 ? -other : other));
    return rotationOf(normal.dot(halfway), normal.cross(halfway));
}

struct Candidate {
    Matx44d pose;
    double favour = 1; ///< What its score is multiplied by.
    double score = 0;
    double initialCost = 0, cost = 0; ///< Before and after its last refinement.
};

class StartSearch {
public:
    StartSearch(Job& job, TransformKind kind) : job_(job), kind_(kind), unit_(job.levels[job.coarseLevel].spacing) {}

    std::vector<Matx44d> run(ProgressMeter& progress, StageReport& report) {
        std::vector<Candidate> candidates = {{Matx44d::eye(), HEADER_FAVOUR}};
        candidates.push_back({poseBetween(source().geometry().center(), Matx33d::eye(), target().geometry().center())});
        candidates.push_back({poseBetween(source().spread().mean, Matx33d::eye(), target().spread().mean)});
        for (const PoseScan& scan : scans())
            for (const Matx44d& pose : scanPoses(job_.engine, source(), target(), scan))
                candidates.push_back({pose});

        const int coarse = job_.coarseLevel;
        const TransformKind simple = std::min(kind_, job_.planar ? TransformKind::Similarity : TransformKind::Rigid);
        const TransformKind full = std::min(kind_, job_.planar ? TransformKind::Affine : simple);
        const struct {
            int level, patches, evaluations;
            TransformKind kind;
            size_t keep;
        } rounds[] = {
            {coarse, 128, 10, simple, 24}, {coarse, 384, 15, full, 8}, {std::max(coarse - 1, 0), 1024, 15, full, 6}};
        for (const auto& round : rounds) {
            if (!progress.advance(static_cast<double>(report.levels++) / std::size(rounds)))
                break;
            report.iterations += refine(candidates, round.level, round.kind, round.patches, round.evaluations);
            keepBest(candidates, round.keep);
            report.initialCost = candidates[0].initialCost;
            report.finalCost = candidates[0].cost;
        }
        std::vector<Matx44d> poses;
        poses.reserve(candidates.size());
        for (const Candidate& candidate : candidates)
            poses.push_back(job_.turnedRound(candidate.pose));
        return poses;
    }

private:
    const Sketch& source() const { return job_.smaller(); }
    const Sketch& target() const { return job_.larger(); }

    /// Any turn with the centres near each other, and any shift with little turn.
    std::vector<PoseScan> scans() const {
        constexpr int samples = 192;
        const int keep = job_.choose(32, 96, 256);
        PoseScan upright{{Matx33d::eye()}, 4096, 3, samples, keep / 3, unit_};
        if (kind_ == TransformKind::Translation)
            return {upright};
        if (!job_.planar)
            return {upright,
                    {spatialTurns(job_.choose(1000, 2000, 4000)), job_.choose(32, 64, 128), 1, samples, keep, unit_}};
        const Vec3d normal = sliceNormal(source().geometry());
        const Matx33d tilt = turnBetween(normal, sliceNormal(target().geometry()));
        const std::vector<Matx33d> turns = planarTurns(tilt, normal, 0);
        upright.turns = {turns[0], turns[1], turns.back()};
        if (kind_ == TransformKind::Rigid || job_.dims() == 3)
            return {upright, {turns, 2048, 2.5, samples, keep, unit_}};
        return {upright,
                {planarTurns(tilt, normal, 4), job_.choose(128, 256, 1024), job_.choose(1.0, 1.2, 2.5), samples, keep,
                 unit_}};
    }

    /// Returns the number of evaluations of the slowest candidate.
    int refine(std::vector<Candidate>& candidates, int index, TransformKind kind, int patches, int evaluations) const {
        const Level level = job_.fromSmaller(index);
        const PoseMetric metric = makePoseMetric(job_.engine, Metric::LocalCorrelation, level,
                                                 source().draw(patches, patches), Matx44d::eye());
        std::vector<Matx44d> starts;
        starts.reserve(candidates.size());
        for (const Candidate& candidate : candidates)
            starts.push_back(candidate.pose);
        const PoseFamily family(kind, level.fixed.geometry, job_.planar, source().spread(), level.spacing);
        int most = 0;
        std::vector<Pose> ends;
        for (const FittedPose& fit : fitPoses(metric, family, starts, {evaluations, 0.05})) {
            candidates[ends.size()].initialCost = fit.initialCost;
            ends.push_back({fit.matrix, fit.matrix});
            most = std::max(most, fit.evaluations);
        }
        const std::vector<PoseCost> costs = metric(ends);
        for (size_t k = 0; k < candidates.size(); ++k) {
            Candidate& candidate = candidates[k];
            candidate.pose = ends[k].matrix;
            candidate.cost = costs[k].cost;
            // Evidence grows with the root of the overlap.
            candidate.score =
                (-costs[k].cost - CHANCE_CORRELATION) * std::sqrt(costs[k].overlap) * plausibility(candidate.pose);
        }
        return most;
    }

    /// Falls as a pose stretches one way more than another, or zooms far.
    double plausibility(const Matx44d& pose) const {
        Matx31d stretches;
        SVD::compute(pose.get_minor<3, 3>(0, 0), stretches);
        const double worst = std::max(std::log(stretches(0)), -std::log(stretches(2)));
        return 1 / (1 + 0.2 * worst * worst);
    }

    void keepBest(std::vector<Candidate>& candidates, size_t keep) const {
        const Spread& spread = source().spread();
        const auto rank = [&](const Candidate& candidate) {
            const Matx33d turn = candidate.pose.get_minor<3, 3>(0, 0);
            const double cosine = trace(turn) / (std::sqrt(3.0) * norm(turn));
            return candidate.score * candidate.favour * (cosine > 0.9 ? UPRIGHT_FAVOUR : 1);
        };
        std::stable_sort(candidates.begin(), candidates.end(),
                         [&](const Candidate& a, const Candidate& b) { return rank(a) > rank(b); });
        std::vector<Candidate> kept;
        for (const Candidate& candidate : candidates) {
            const auto alike = [&](const Candidate& other) {
                return distanceBetween(candidate.pose, other.pose, spread) < 0.75 * unit_;
            };
            const bool header = candidate.favour > 1;
            if ((kept.size() < keep || header) && std::none_of(kept.begin(), kept.end(), alike))
                kept.push_back(candidate);
        }
        candidates = kept;
    }

    Job& job_;
    TransformKind kind_;
    double unit_;
};

} // namespace

std::vector<Matx44d> searchStart(Job& job, TransformKind kind, ProgressMeter& progress, StageReport& report) {
    report.metric = nameOf(Metric::LocalCorrelation);
    return StartSearch(job, kind).run(progress, report);
}

} // namespace cv::oclreg::detail
