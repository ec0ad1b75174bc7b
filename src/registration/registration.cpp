#include "metric/tune.hpp"
#include "registration/preparation.hpp"
#include "registration/stages.hpp"

namespace cv::oclreg {
using namespace detail;

RegistrationResult registerImages(const Image& fixed, const Image& moving, const RegistrationOptions& options) {
    RegistrationResult result;
    result.fixed = fixed; result.moving = moving;
    const Engine engine = Engine::select(options.device, {fixed, moving}, 1);
    result.device = engine.name();
    PreparedPair pair = prepare(engine, fixed, moving, options);
    Job job(engine, options, pair.fixed, pair.moving);
    auto stage = [&](String name, auto run) { StageReport r; r.name = name; auto t = getTickCount(); auto v = run(r); r.seconds = (getTickCount() - t) / getTickFrequency(); result.stages.push_back(r); return v; };
    const bool dense = options.transform >= TransformKind::BSpline;
    const TransformKind kind = dense ? (tune("RIGID", 0) ? TransformKind::Rigid : TransformKind::Affine) : options.transform;
    Matx44d pose = stage("search", [&](auto& r) { return searchStart(job, kind, r); });
    pose = stage("linear", [&](auto& r) { return fitLinear(job, kind, pose, job.coarseLevel, dense ? std::max(job.coarseLevel - (int)tune("LLEV", 2), 0) : 0, r); });
    if (tune("NOLIN", 0)) pose = Matx44d::eye();
    if (tune("V", 0)) for (int r = 0; r < 4; ++r) printf("%8.3f %8.3f %8.3f %8.3f\n", pose(r,0), pose(r,1), pose(r,2), pose(r,3));
    result.transform = kind == TransformKind::Homography ? Transform::homography(Matx33d(pose(0,0),pose(0,1),pose(0,3),pose(1,0),pose(1,1),pose(1,3),pose(3,0),pose(3,1),pose(3,3))) : Transform::affine(job.dims(), pose);
    if (dense)
        result.transform = Transform::compose({stage("dense", [&](auto& r) { return fitField(job, pose, r); }).transform, result.transform});
    engine.finish();
    return result;
}

RegistrationResult registerImages(InputArray fixed, InputArray moving, const RegistrationOptions& options) {
    return registerImages(Image(fixed), Image(moving), options);
}
}
