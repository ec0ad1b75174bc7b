#include "optimizer/lbfgs.hpp"
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using detail::Lbfgs;

TEST(Lbfgs, FindsTheMinimumOfRosenbrocksValley) {
    RNG random(1);
    for (int trial = 0; trial < 20; ++trial) {
        Lbfgs search({0.1, 1, 1e-7});
        Vec2d best(random.uniform(-2.0, 2.0), random.uniform(-1.0, 3.0)), point = best;
        for (int evaluation = 0; evaluation < 300 && !search.converged(); ++evaluation) {
            const double along = 1 - point[0], across = point[1] - point[0] * point[0];
            if (search.report(along * along + 100 * across * across,
                              {-2 * along - 400 * across * point[0], 200 * across}))
                best = point;
            point = best + Vec2d(search.step().data());
        }
        EXPECT_TRUE(search.converged());
        EXPECT_LT(cv::norm(best - Vec2d(1, 1)), 1e-4);
    }
}

TEST(Lbfgs, StopsWhereThereIsNoSlopeAndBacksAwayFromNan) {
    Lbfgs flat({1, 4, 0.01});
    flat.report(3, {0, 0});
    EXPECT_TRUE(flat.converged());

    Lbfgs search({1, 4, 0.01});
    search.report(3, {2});
    EXPECT_FALSE(search.report(NAN, {NAN}));
    EXPECT_DOUBLE_EQ(search.step()[0], -0.1);
    EXPECT_EQ(search.cost(), 3);
}

} // namespace
} // namespace opencv_test
