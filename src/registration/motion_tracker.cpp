// Follows a frame from the last, and falls back on a whole registration when it matches worse than frames usually do.
#include "opencv2/oclreg/motion.hpp"

#include "opencv2/oclreg/context.hpp"
#include "registration/pose_follower.hpp"
#include "registration/preparation.hpp"
#include "registration/sequence.hpp"
#include "registration/validation.hpp"

#include <utility>

namespace cv::oclreg {

using namespace detail;

namespace {

/// A wrong pose matches less than half as well as the right one, on some level.
constexpr double DOUBTFUL_SHARE = 0.75;
/// A match near chance wavers by this much.
constexpr double MATCH_NOISE = 0.02;
/// What is expected of the first frame.
constexpr double FIRST_MATCH = 0.9;
/// A scene may look alike from two poses. A distant one has to win clearly.
constexpr double LEAST_GAIN = 1.1;

double totalMatch(const FollowedPose& pose) {
    return sum(pose.matches)[0];
}

/// Of the nearest rotation R = Rz Rx Ry.
Vec3d eulerAngles(const Matx33d& linear) {
    Matx31d stretches;
    Matx33d u, vt;
    SVD::compute(linear, stretches, u, vt);
    const Matx33d r = u * vt;
    return {std::asin(std::clamp(r(2, 1), -1.0, 1.0)), std::atan2(-r(2, 0), r(2, 2)), std::atan2(-r(0, 1), r(1, 1))};
}

/// A recovery reads the reference and its mask again, when a camera may long have refilled their memory.
Image privateCopyOf(const Image& image) {
    if (image.empty())
        return image;
    const ocl::OpenCLExecutionContext home = image.home();
    return home.empty() ? image.withPixels(image.mat().clone()) : image.withPixels(oclreg::clone(image.umat(home)));
}

/// A mask of the reference's size that has no geometry, as from an array or a picture, lies on the reference.
Image maskOn(const Geometry& grid, const Image& mask) {
    Geometry plain;
    plain.dims = grid.dims;
    plain.size = grid.size;
    return !mask.empty() && mask.geometry().matches(plain) ? mask.withGeometry(grid) : mask;
}

RegistrationOptions registrationFor(const Image& reference, const MotionOptions& options) {
    if (reference.empty())
        CV_Error(Error::StsBadArg, "the reference is empty");
    if (reference.frames() != 1)
        CV_Error_(Error::StsBadArg, ("the reference has %d frames, but must have one", reference.frames()));
    if (options.transform > TransformKind::Homography)
        CV_Error(Error::StsBadArg, "motion correction fits linear transforms, not '" + nameOf(options.transform) + "'");
    RegistrationOptions registration;
    registration.transform = options.transform;
    registration.fixedMask = maskOn(reference.geometry(), privateCopyOf(options.mask));
    validate(reference, reference, registration);
    return registration;
}

} // namespace

class MotionTracker::Impl {
public:
    Impl(const Image& reference, const MotionOptions& options)
        : reference_(privateCopyOf(reference)), registration_(registrationFor(reference, options)),
          engine_(Engine::select(options.device, {reference, options.mask}, HUGE_VAL)) {
        const std::optional<Scan> scan = prepareAlone(engine_, reference_, registration_.fixedMask);
        if (!scan)
            CV_Error_(Error::StsBadArg, ("the reference is blank%s, so there is nothing to align with: choose another",
                                         options.mask.empty() ? "" : " within its mask"));
        scan_ = *scan;
    }

    FrameMotion track(const Image& frame) {
        const Geometry& grid = reference_.geometry();
        if (!frame.empty() && frame.geometry().dims != grid.dims)
            CV_Error_(Error::StsBadArg,
                      ("the frame is %dD, but the reference is %dD", frame.geometry().dims, grid.dims));
        validate(reference_, frame, registration_);
        FrameMotion motion;
        motion.status = FrameStatus::Lost;
        if (const std::optional<Scan> scan = prepareAlone(engine_, frame, {}))
            locate(frame, *scan, motion);
        motion.transform = transformOfPose(grid.dims, pose_, registration_.transform);
        motion.translation = motion.transform.map(grid.center()) - grid.center();
        motion.angles = eulerAngles(motion.transform.jacobian(grid.center()));
        if (grid.dims == 2)
            motion.angles[0] = motion.angles[1] = 0;
        return motion;
    }

private:
    void locate(const Image& frame, const Scan& scan, FrameMotion& motion) {
        if (!follower_ || !follower_->frameGrid().matches(scan.geometry, 1e-6)) {
            follower_.emplace(engine_, registration_.transform, scan_, scan);
            usual_.clear();
            engine_.trim();
        }
        const std::vector<PoseMetric> metrics = follower_->metricsOf(scan);
        FollowedPose found = follower_->follow(metrics, pose_);
        usual_.resize(found.matches.size(), FIRST_MATCH);
        const bool doubtful =
            !std::equal(usual_.begin(), usual_.end(), found.matches.begin(),
                        [](double usual, double match) { return match > DOUBTFUL_SHARE * usual - MATCH_NOISE; });
        motion.status = doubtful ? recover(frame, metrics, found) : FrameStatus::Tracked;
        motion.match = found.matches.back();
        if (motion.status == FrameStatus::Lost)
            return;
        // Only two frames in a row that have passed a registration's verdict lower the bar. So a slow decline is
        // checked again and again, and one poor frame cannot hide a jump in the next.
        const bool declined = std::exchange(wasDoubtful_, doubtful) && doubtful;
        for (size_t k = 0; k < usual_.size(); ++k)
            usual_[k] += (declined ? 1 : found.matches[k] > usual_[k] ? 0.2 : 0) * (found.matches[k] - usual_[k]);
        motion.step = follower_->distance(found.matrix, pose_);
        pose_ = found.matrix;
    }

    /// Searches all poses, and replaces `found` if there is a better one.
    FrameStatus recover(const Image& frame, const std::vector<PoseMetric>& metrics, FollowedPose& found) {
        follower_->forget();
        const RegistrationResult searched = registerFrom(frame, Transform());
        if (searched.verdict == Verdict::Success) {
            const FollowedPose rival = follower_->follow(metrics, searched.transform.matrix());
            const bool same = follower_->distance(rival.matrix, found.matrix) < follower_->unit();
            if (same || totalMatch(rival) > LEAST_GAIN * totalMatch(found)) {
                found = rival;
                return same ? FrameStatus::Tracked : FrameStatus::Recovered;
            }
        }
        const int dims = reference_.geometry().dims;
        const RegistrationResult refined =
            registerFrom(frame, transformOfPose(dims, found.matrix, registration_.transform));
        if (refined.verdict != Verdict::Success)
            return FrameStatus::Lost;
        found = follower_->follow(metrics, refined.transform.matrix());
        return FrameStatus::Tracked;
    }

    RegistrationResult registerFrom(const Image& frame, const Transform& initial) const {
        RegistrationOptions options = registration_;
        options.initial = initial;
        RegistrationResult result;
        runStages(engine_, reference_, frame, options, result);
        return result;
    }

    Image reference_;
    RegistrationOptions registration_;
    Engine engine_;
    Scan scan_;
    std::optional<PoseFollower> follower_;
    Matx44d pose_ = Matx44d::eye();
    std::vector<double> usual_; ///< The matches of good frames, for each level.
    bool wasDoubtful_ = true;
};

MotionTracker::MotionTracker(const Image& reference, const MotionOptions& options)
    : impl_(std::make_shared<Impl>(reference, options)) {}

FrameMotion MotionTracker::track(const Image& frame) {
    return impl_->track(frame);
}

} // namespace cv::oclreg
