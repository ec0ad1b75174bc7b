// Metrics against closed forms, and their gradients against finite differences.
#include "metric/field_metric.hpp"
#include "metric/pose_metric.hpp"
#include "registration/phantom.hpp"

#include <numeric>

namespace opencv_test {
namespace {

using namespace cv::oclreg::detail;

class Metrics : public testing::TestWithParam<std::string> {
protected:
    /// Waves in [0, 1] with no flat part.
    Scan waves(const Geometry& grid, double phase, double gain = 0.4, double offset = 0.5) const {
        return {grid,
                engine.input(drawFunction(grid,
                                          [&](const Vec3d& x) {
                                              return offset + gain * std::sin(x[0] / 9 + phase + std::cos(x[2] / 13)) *
                                                                  std::cos(x[1] / 11 + x[0] / 30 - phase);
                                          })),
                {}};
    }

    static std::vector<Vec3d> pointsInside(int dims) {
        RNG random(3);
        std::vector<Vec3d> points(3001);
        for (Vec3d& point : points)
            for (int axis = 0; axis < dims; ++axis)
                point[axis] = random.uniform(-35.0, 35.0);
        return points;
    }

    const Engine engine = Engine::select(GetParam(), {}, 0);
    const Matx44d identity = Matx44d::eye();
};

const Metric ALL_METRICS[] = {Metric::MeanSquares, Metric::Correlation, Metric::LocalCorrelation,
                              Metric::MutualInformation, Metric::Mind};

TEST_P(Metrics, HaveTheirKnownValues) {
    const size_t before = launchCount();
    for (const int dims : {2, 3}) {
        const Geometry grid = sceneGrid(dims);
        const auto expectCost = [&](Metric metric, const Scan& moving, double expected, double tolerance) {
            const Level level{waves(grid, 0), moving, grid.spacing[0]};
            const PoseCost sampled =
                makePoseMetric(engine, metric, level, pointsInside(dims), identity)({{identity, identity}})[0];
            EXPECT_NEAR(sampled.cost, expected, tolerance) << dims << "D " << nameOf(metric);
            EXPECT_NEAR(sampled.overlap, 1, 1e-3);
            const FieldMetric dense(engine, level, identity, metric, metric == Metric::Mind ? 1 : 0);
            EXPECT_NEAR(dense.cost(engine.zeros(grid.total() * dims)), expected, tolerance)
                << dims << "D " << nameOf(metric);
        };
        expectCost(Metric::MeanSquares, waves(grid, 0, 0.4, 0.6), 0.01, 1e-5);
        expectCost(Metric::Correlation, waves(grid, 0, -0.2), 1, 1e-4);
        expectCost(Metric::LocalCorrelation, waves(grid, 0, -0.4), -1, 0.12);
        expectCost(Metric::MutualInformation, waves(grid, 0, 0), 0, 1e-3);
        expectCost(Metric::Mind, waves(grid, 0, -0.4), 0, 1e-5);
    }
    EXPECT_EQ(launchCount() > before, GetParam() != "cpu");
}

TEST_P(Metrics, PoseGradientsMatchFiniteDifferences) {
    for (const int dims : {2, 3})
        for (const Metric metric : ALL_METRICS) {
            Geometry oblique = sceneGrid(dims);
            oblique.direction = Transform::euler(dims, {0, 0, 0.3}).jacobian({});
            const Level level{waves(sceneGrid(dims), 0), waves(gridAround({}, oblique, oblique.spacing), 0.3),
                              oblique.spacing[0]};
            const PoseMetric cost = makePoseMetric(engine, metric, level, pointsInside(dims), identity);
            const Matx44d pose = Transform::euler(dims, {0, 0, 0.05}, {0.7, -0.4, 0}).matrix();
            const Matx44d gradient = cost({{pose, pose}})[0].gradient;
            double squares = 0, misses = 0;
            for (const int row : {0, 1, dims == 2 ? 3 : 2})
                for (const int column : {0, 1, 3}) {
                    Matx44d step;
                    step(row, column) = 0.05 / (row == 3 ? 30 : 1) / (column == 3 ? 1 : 30);
                    const std::vector<PoseCost> costs = cost({{pose + step, pose}, {pose - step, pose}});
                    const double change = (costs[0].cost - costs[1].cost) / 2;
                    squares += change * change;
                    misses += std::pow(change - gradient.ddot(step), 2);
                }
            EXPECT_LT(std::sqrt(misses / squares), 0.03) << dims << "D " << nameOf(metric);
        }
}

TEST_P(Metrics, FieldGradientsMatchFiniteDifferences) {
    for (const int dims : {2, 3})
        for (const Metric metric : ALL_METRICS) {
            const Geometry grid = sceneGrid(dims);
            const FieldMetric cost(engine, {waves(grid, 0), waves(grid, 0.3), grid.spacing[0]}, identity, metric,
                                   metric == Metric::Mind ? 1 : 0);
            // A bump along x, on a shift that keeps samples off the kinks of linear interpolation and inside the image.
            const Mat bump =
                drawFunction(grid,
                             [](const Vec3d& x) { return std::exp(-std::pow(cv::norm(x - Vec3d(6, 3, 0)) / 14, 2)); })
                    .mat()
                    .clone();
            const auto field = [&](float height) {
                std::vector<float> planes(grid.total() * dims, 0.45F);
                for (size_t k = 0; k < grid.total(); ++k)
                    planes[k] += height * bump.ptr<float>()[k];
                return engine.upload(planes);
            };
            const double change =
                (cost.cost(field(0.04F)) - cost.cost(field(-0.04F))) / 0.08 * static_cast<double>(grid.total());
            const std::vector<float> gradient = engine.download<float>(cost.gradient(field(0)), grid.total());
            const double predicted = std::inner_product(gradient.begin(), gradient.end(), bump.ptr<float>(), 0.0);
            // The solver takes central differences of the warped image, which are smoother than the interpolant's own.
            EXPECT_NEAR(predicted / change, 1, 0.15) << dims << "D " << nameOf(metric);
        }
}

INSTANTIATE_TEST_SUITE_P(Devices, Metrics, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test
