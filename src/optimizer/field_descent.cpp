#include "optimizer/field_descent.hpp"

#include "optimizer/field_descent.cl.hpp"

namespace cv::oclreg::detail {

#include "optimizer/field_descent.h"

namespace {

/// A longer step could fold the field by itself.
constexpr float LONGEST_STEP = 0.5F;
/// As a share of the typical gradient.
constexpr double DAMPING = 0.07;

/// The share of a running mean to keep, such that it is unbiased after `steps` earlier ones.
float keptShare(double decay, int steps) {
    return static_cast<float>(1 - (1 - decay) / (1 - std::pow(decay, steps + 1)));
}

} // namespace

FieldDescent::FieldDescent(const Engine& engine, const Geometry& grid, const Settings& settings)
    : engine_(engine), grid_(grid), settings_(settings), gradientBlur_(settings.voxels * settings.gradientBlur),
      fieldBlur_(settings.voxels * settings.fieldBlur), means_(engine.allocate(grid.total() * grid.dims)),
      squares_(engine.allocate(grid.total())) {}

Buffer FieldDescent::step(const Buffer& field, Buffer gradient, double rate) {
    const Grid grid = gridOf(grid_);
    Vec3f voxels = settings_.voxels;
    // Thick slices show little of motion across them, so it is held back further.
    for (float& share : voxels.val)
        share *= std::sqrt(std::min(share, 1.0F));
    AdamStep adam{{voxels[0], voxels[1], voxels[2]},
                  {keptShare(0.9, steps_), keptShare(0.99, steps_)},
                  static_cast<float>(rate),
                  LONGEST_STEP,
                  0};
    gradient = gradientBlur_.apply(engine_, grid_, gradient, grid_.dims, 1);
    engine_.separable({programs::field_descent, "absorbGradient", grid_.dims}, grid, gradient, gradientBlur_.taps, adam,
                      means_, squares_);
    // The mean square settles, so it is read back ever more rarely.
    if ((steps_ & (steps_ - 1)) == 0) {
        const std::vector<double> sums =
            engine_.reduce({programs::field_descent, "sumSquares", grid_.dims}, grid, 2, squares_);
        typicalGradient_ = sums[1] / std::max(sums[0], 1e-20);
    }
    ++steps_;
    adam.damping = static_cast<float>(DAMPING * typicalGradient_);
    // The gradient has been absorbed, so its memory takes the result.
    engine_.separable({programs::field_descent, "takeStep", grid_.dims}, grid, field, means_, squares_, adam,
                      static_cast<int>(settings_.compose), fieldBlur_.taps, gradient);
    return fieldBlur_.apply(engine_, grid_, gradient, grid_.dims, 1);
}

} // namespace cv::oclreg::detail
