#include "registration/folds.hpp"

#include "metric/scan.hpp"
#include "registration/folds.cl.hpp"

namespace cv::oclreg::detail {
namespace {

constexpr float SAFE_DETERMINANT = 0.05F;
constexpr int LOCAL_ROUNDS = 100;

Jacobians findRisk(const Engine& engine, const Geometry& grid, const Buffer& field, const Buffer& risk) {
    const std::vector<double> maxima =
        engine.maxima({programs::folds, "findRisk", grid.dims}, gridOf(grid), 3, field, SAFE_DETERMINANT, risk);
    return {-maxima[0], {-maxima[1], maxima[2]}};
}

Buffer relaxed(const Engine& engine, const Geometry& grid, const Buffer& field, const Buffer& risk, int round) {
    Buffer result = engine.allocate(grid.total() * grid.dims);
    engine.separable({programs::folds, "relax", grid.dims}, gridOf(grid), field, risk, gaussianTaps(Vec3d::all(1), 2),
                     round < LOCAL_ROUNDS ? 1.0F : 0.9F, result);
    return result;
}

} // namespace

Jacobians measureJacobians(const Engine& engine, const Geometry& grid, const Buffer& field) {
    return findRisk(engine, grid, field, engine.allocate(grid.total()));
}

void easeFolds(const Engine& engine, const Geometry& grid, Buffer& field) {
    const Buffer risk = engine.allocate(grid.total());
    if (findRisk(engine, grid, field, risk).leastCorner < SAFE_DETERMINANT)
        field = relaxed(engine, grid, field, risk, 0);
}

Jacobians removeFolds(const Engine& engine, const Geometry& grid, Buffer& field) {
    const Buffer risk = engine.allocate(grid.total());
    for (int round = 0;; ++round) {
        Jacobians jacobians = findRisk(engine, grid, field, risk);
        if (jacobians.foldFree())
            return jacobians;
        CV_Assert(round < 3 * LOCAL_ROUNDS);
        field = relaxed(engine, grid, field, risk, round);
    }
}

} // namespace cv::oclreg::detail
