#include "test_precomp.hpp"

namespace opencv_test {
namespace {

/// Waves, seen through `transform`.
PyramidInput wavesThrough(const Transform& transform) {
    Mat1f values(48, 56);
    values.forEach([&](float& value, const int* at) {
        const Vec3d point = transform.map(Vec3d(at[1], at[0], 0));
        value = static_cast<float>(std::sin(point[0] / 5) * std::cos(point[1] / 4) + point[0] / 30);
    });
    return {Image(values), {}, {ImageReduction()}};
}

ParametricOptions squaresOnCpu(StepRule::Kind rule) {
    ParametricOptions options;
    options.model = MotionModel::Euler;
    options.center = {28, 24, 0};
    options.device = "cpu";
    options.levels[0].terms[0].kind = CostTerm::Kind::MeanSquares;
    options.levels[0].steps.kind = rule;
    return options;
}

TEST(Parametric, EachRuleFindsAKnownMotion) {
    using Rule = StepRule::Kind;
    const Transform truth = Transform::euler(2, {0, 0, 0.06}, {1.5, -1, 0}, {28, 24, 0});
    for (const Rule rule : {Rule::Stochastic, Rule::RegularStep, Rule::Lbfgs, Rule::ConjugateGradient}) {
        const ParametricResult result =
            registerParametric({wavesThrough(truth)}, {wavesThrough({})}, squaresOnCpu(rule));
        for (const Vec3d& point : {Vec3d(10, 10, 0), Vec3d(45, 35, 0)})
            EXPECT_LT(cv::norm(result.transform.map(point) - truth.map(point)), 0.05) << static_cast<int>(rule);
    }
}

TEST(Parametric, RefusesATermWithoutItsImage) {
    ParametricOptions options = squaresOnCpu(StepRule::Kind::Stochastic);
    options.levels[0].terms[0].movingInput = 1;
    EXPECT_THROW(registerParametric({wavesThrough({})}, {wavesThrough({})}, options), cv::Exception);
}

} // namespace
} // namespace opencv_test
