#include "metric/sample_source.hpp"

#include "metric/sampled_initial.cl.hpp"
#include "metric/sampled_points.cl.hpp"

namespace cv::oclreg::detail {
namespace {

Buffer bindPoints(const Engine& engine, const std::vector<Vec3f>& points) {
    return engine.input(Image(Mat(points, true).reshape(0, 1)));
}

Buffer bindPoints(const Engine& engine, const std::vector<Vec3d>& points, const Matx44d& matrix) {
    std::vector<Vec3f> mapped;
    mapped.reserve(points.size());
    for (const Vec3d& point : points)
        mapped.push_back(applyMatrix(matrix, point));
    return bindPoints(engine, mapped);
}

Matx44d toCentred(const SampledScene& scene) {
    return shiftBy(-scene.centre);
}

} // namespace

SampleSource::SampleSource(const SampledScene& scene, const CostTerm& term, SampledImage& fixed)
    : scene_(scene), term_(term), geometry_(fixed.geometry()),
      initial_(scene.engine, ChainPlan(scene.settings.initial, geometry_.indexToWorld(), toCentred(scene), false)),
      box_(fixed.mask().boundsOn(geometry_)),
      maskPlace_(placementOf(fixed.mask().bytes().geometry(), geometry_.indexToWorld())) {
    using Kind = PointSampling::Kind;
    const Engine& engine = scene.engine;
    const PointSampling& sampling = term.sampling;
    drawing_.count = sampling.count;
    drawing_.random = sampling.kind != Kind::Lattice && term.kind != CostTerm::Kind::LandmarkDistance ? 1 : 0;
    if (term.kind == CostTerm::Kind::LandmarkDistance) {
        drawing_.listed = static_cast<int>(scene.settings.fixedLandmarks.size());
        list_ = bindPoints(engine, scene.settings.fixedLandmarks, geometry_.worldToIndex());
        targets_ = bindPoints(engine, scene.settings.movingLandmarks, toCentred(scene));
    } else if (sampling.kind == Kind::RandomPoints) {
        order_ = sampling.order;
        mask_ = engine.input(fixed.mask().bytes());
    } else if (sampling.kind == Kind::Lattice || !fixed.mask().bytes().empty()) {
        const std::vector<Vec3f> points =
            fixed.mask().lattice(geometry_, drawing_.random ? Vec3i::all(1) : sampling.stride);
        drawing_.listed = static_cast<int>(points.size());
        list_ = bindPoints(engine, points);
    } else {
        box_ = {box_.low - Vec3d::all(0.499), box_.high + Vec3d::all(0.499)};
    }
    if (drawing_.random == 0)
        drawing_.count = drawing_.listed;
    if (comparesImages(term))
        values_ = fixed.coefficients(order_);
    if (term.kind != CostTerm::Kind::BendingEnergy || !followsCurvedInitial(scene.settings))
        return;
    const int dims = geometry_.dims;
    centredInitial_.emplace(engine, ChainPlan(scene.settings.initial, shiftBy(scene.centre), toCentred(scene), false));
    const double* spacing = fixed.original().spacing.val;
    differenceStep_ = static_cast<float>(0.1 * *std::min_element(spacing, spacing + dims));
    derivatives_ = engine.allocate(static_cast<size_t>(grid().size[0]) * grid().batch * dims * dims * (dims + 3) / 2);
}

bool SampleSource::withTargets() const {
    return measuresDistance(term_) || centredInitial_;
}

Grid SampleSource::grid() const {
    // Few enough runs that the next kernel can add their sums quickly.
    constexpr int mostRuns = 64;
    const int run = static_cast<int>(alignSize(divUp(count(), mostRuns), GROUP_ITEMS));
    return gridOfList(run, divUp(count(), run));
}

void SampleSource::draw(const Buffer& samples, int number) {
    if (drawn_ && (drawing_.random == 0 || *drawn_ == number))
        return;
    drawn_ = number;
    // RNG's first numbers follow its seed closely, so the seed is spread over all the bits.
    RNG random(
        (static_cast<uint64>(scene_.settings.seed) << 32U | static_cast<unsigned>(number)) * 0x9e3779b97f4a7c15ULL + 1);
    drawing_.seed = static_cast<int>(random.next());
    const PointSampling& sampling = term_.sampling;
    const bool atVoxels = sampling.kind == PointSampling::Kind::RandomVoxels && list_.empty();
    for (int axis = 0; axis < geometry_.dims; ++axis) {
        const double whole = box_.high[axis] - box_.low[axis],
                     region = atVoxels ? 0 : sampling.region[axis] / geometry_.spacing[axis];
        const double span = region > 0 ? std::min(region, whole) : whole;
        drawing_.low[axis] = static_cast<float>(box_.low[axis] + random.uniform(0.0, 1.0) * (whole - span));
        drawing_.span[axis] = static_cast<float>(span);
    }
    initial_.run(Schedule::Map, {programs::sampled_points, "drawSamples", geometry_.dims}, grid(), samples, drawing_,
                 atVoxels ? 1 : 0, list_, targets_, values_, Placement{{}, gridOf(geometry_), order_}, mask_,
                 maskPlace_, toLinearMap(toCentred(scene_) * geometry_.indexToWorld()),
                 scene_.settings.addToInitial ? 1 : 0, withTargets() ? 1 : 0);
    if (centredInitial_)
        centredInitial_->run(Schedule::Map, {programs::sampled_initial, "differentiateSamples", geometry_.dims}, grid(),
                             samples, differenceStep_, derivatives_);
}

} // namespace cv::oclreg::detail
