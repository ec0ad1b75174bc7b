// Points through a transform, in both directions.
#include "transform/inverse_guesses.hpp"
#include "transform/point_mapper.hpp"

#include <opencv2/core/utility.hpp>

namespace cv::oclreg {
namespace {

std::unique_ptr<detail::PointMapper> mapperOf(const Transform& transform) {
    const detail::ChainPlan plan(transform, Matx44d::eye(), Matx44d::eye(), false);
    return transform.dims() == 2 ? detail::makePointMapper<2>(plan) : detail::makePointMapper<3>(plan);
}

template <class Body>
void forEachPoint(size_t count, Body body) {
    constexpr size_t chunk = 1024;
    parallel_for_(Range(0, static_cast<int>(divUp(count, chunk))), [&](const Range& range) {
        for (size_t k = range.start * chunk; k < std::min(range.end * chunk, count); ++k)
            body(k);
    });
}

} // namespace

Vec3d Transform::map(const Vec3d& point) const {
    return mapperOf(*this)->map(point);
}

Matx33d Transform::jacobian(const Vec3d& point) const {
    return mapperOf(*this)->jacobian(point);
}

std::vector<Vec3d> Transform::mapPoints(const std::vector<Vec3d>& points) const {
    const auto mapper = mapperOf(*this);
    std::vector<Vec3d> mapped(points.size());
    forEachPoint(points.size(), [&](size_t k) { mapped[k] = mapper->map(points[k]); });
    return mapped;
}

std::vector<Vec3d> Transform::inverseMapPoints(const std::vector<Vec3d>& points, std::vector<double>& residuals) const {
    residuals.assign(points.size(), 0);
    if (isLinear())
        return inverse().mapPoints(points);
    const detail::InverseGuesses guesses(*this);
    const std::vector<Vec3d> within = guesses.within.mapPoints(points), beyond = guesses.beyond.mapPoints(points);
    const auto mapper = mapperOf(*this);
    std::vector<Vec3d> sources(points.size());
    forEachPoint(points.size(), [&](size_t k) {
        // Relative to the numbers at hand, so that the unit of length does not matter.
        const double tolerance = 1e-11 * (norm(points[k]) + norm(within[k]) + norm(mapper->map(within[k])));
        residuals[k] = mapper->findSource(points[k], within[k], beyond[k], tolerance, sources[k]);
    });
    return sources;
}

} // namespace cv::oclreg
