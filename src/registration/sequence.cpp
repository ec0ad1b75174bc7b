// The order of the stages.
#include "registration/sequence.hpp"

#include "registration/blanks.hpp"
#include "registration/preparation.hpp"
#include "registration/stages.hpp"
#include "registration/verdict.hpp"

#include <optional>

namespace cv::oclreg::detail {
namespace {

/// How many directions the points clearly span.
int spannedDimensions(const std::vector<Vec3d>& points) {
    Vec3d variances;
    eigen(spreadOf(points).covariance, variances);
    return static_cast<int>(std::count_if(variances.val, variances.val + 3,
                                          [&](double variance) { return variance > 0.03 * variances[0]; }));
}

/// Landmarks replace the search if they pin down a rotation.
std::optional<Matx44d> givenStart(const Job& job, TransformKind kind) {
    const RegistrationOptions& options = job.options;
    if (options.initial.dims() != 0)
        return options.initial.matrix();
    if (options.fixedLandmarks.empty())
        return std::nullopt;
    const int spanned = std::min(spannedDimensions(options.fixedLandmarks), spannedDimensions(options.movingLandmarks));
    if (kind != TransformKind::Translation && spanned < job.dims() - 1)
        return std::nullopt;
    const LandmarkModel model = kind == TransformKind::Translation                          ? LandmarkModel::Translation
                                : kind == TransformKind::Rigid                              ? LandmarkModel::Rigid
                                : kind == TransformKind::Similarity || spanned < job.dims() ? LandmarkModel::Similarity
                                                                                            : LandmarkModel::Affine;
    return fitLandmarks(model, job.dims(), options.fixedLandmarks, options.movingLandmarks).matrix();
}

/// The determinant of a linear transform is extreme at corners of the grid.
Vec2d jacobianRange(const Transform& linear, const Geometry& grid) {
    Vec2d range(HUGE_VAL, -HUGE_VAL);
    for (int corner = 0; corner < 1 << grid.dims; ++corner) {
        const Vec3i index = Vec3i(corner & 1, corner >> 1 & 1, corner >> 2).mul(grid.size - Vec3i::all(1));
        const double volume = determinant(linear.jacobian(applyMatrix(grid.indexToWorld(), index)));
        range = {std::min(range[0], volume), std::max(range[1], volume)};
    }
    return range;
}

} // namespace

Transform transformOfPose(int dims, const Matx44d& pose, TransformKind kind) {
    if (kind != TransformKind::Homography)
        return Transform::affine(dims, pose);
    return Transform::homography(planarMatrix(pose) * (1 / pose(3, 3)));
}

void runStages(const Engine& engine, const Image& fixed, const Image& moving, const RegistrationOptions& options,
               RegistrationResult& result) {
    const int dims = fixed.geometry().dims;
    const bool deforms = options.transform >= TransformKind::BSpline;
    const TransformKind kind = deforms ? TransformKind::Affine : options.transform;
    const PreparedPair pair = prepare(engine, fixed, moving, options);
    if (!pair.problem.empty()) {
        result.transform = transformOfPose(dims, options.initial.matrix(), kind);
        result.verdict = Verdict::Failure;
        result.reason = pair.problem;
        return;
    }

    Job job(engine, options, pair.fixed, pair.moving);
    const auto stage = [&](const String& name, double progress, const std::function<void(StageReport&)>& run) {
        if (job.progress.cancelled())
            return;
        const int64 start = getTickCount();
        StageReport& report = result.stages.emplace_back();
        report.name = name;
        job.progress.beginStage(name, progress);
        run(report);
        if (!job.progress.advance(1))
            report.stopReason = StopReason::Cancelled;
        engine.finish();
        report.seconds = static_cast<double>(getTickCount() - start) / getTickFrequency();
    };

    Matx44d pose;
    std::vector<Matx44d> found;
    if (const auto start = givenStart(job, kind))
        pose = *start;
    else
        stage("search", deforms ? 0.06 : 0.6, [&](StageReport& report) {
            found = searchStart(job, kind, job.progress, report);
            pose = found[0];
        });
    // A deformation takes over the fine detail.
    const int finest = deforms ? std::max(job.coarseLevel - 2, 0) : 0;
    stage(nameOf(kind), deforms ? 0.1 : 1,
          [&](StageReport& report) { pose = fitLinear(job, kind, pose, job.coarseLevel, finest, report); });
    const auto rivals = [&] {
        // A search that only informs the verdict is no stage, and shows no progress.
        StageReport unused;
        ProgressMeter silent(nullptr);
        return found.empty() ? searchStart(job, kind, silent, unused) : found;
    };
    if (!job.progress.cancelled())
        judge(job, pose, rivals, result);

    result.transform = transformOfPose(dims, pose, kind);
    Vec2d range = jacobianRange(result.transform, job.grid);
    if (deforms)
        stage(nameOf(options.transform), 1, [&](StageReport& report) {
            leaveOutBlanks(job, pose);
            const Deformation deformation = fitDeformation(job, pose, report);
            result.transform = Transform::compose({deformation.transform, result.transform});
            range = range[0] * deformation.jacobianRange;
        });
    result.minJacobian = std::min(range[0], range[1]);
    result.maxJacobian = std::max(range[0], range[1]);
    if (job.progress.cancelled()) {
        result.verdict = Verdict::Cancelled;
        result.reason = "The registration was cancelled.";
    }
}

} // namespace cv::oclreg::detail
