// The levels of an image, as costs on sampled points read them. Each thing is made when it is first asked for.
#pragma once

#include "compute/engine.hpp"
#include "metric/point_mask.hpp"
#include "opencv2/oclreg/cost.hpp"
#include "transform/linear_map.hpp"

#include <map>
#include <optional>

namespace cv::oclreg::detail {

#include "metric/sampled_abi.h"

/// `toWorld` takes the points that a kernel has to the world.
inline Placement placementOf(const Geometry& grid, const Matx44d& toWorld, int order = 0) {
    return {toLinearMap(grid.dims == 0 ? toWorld : grid.worldToIndex() * toWorld), gridOf(grid), order};
}

class SampledImage {
public:
    /// It starts at level 0. `role` names it in errors.
    SampledImage(const Engine& engine, const PyramidInput& input, const char* role);

    /// Frees the level, and moves to the next.
    void advance();

    const Geometry& original() const { return input_.image.geometry(); }
    Geometry geometry() const { return geometryAt(level_); }
    const Image& pixels() { return pixelsAt(level_); }
    const PointMask& mask();
    /// Of the B-spline that interpolates the pixels.
    Buffer coefficients(int order);
    /// The least and the greatest value within the mask.
    Vec2d range();

private:
    Geometry geometryAt(size_t level) const;
    const Image& pixelsAt(size_t level);

    Engine engine_;
    PyramidInput input_;
    const char* role_;
    PointMask wholeMask_;
    size_t level_ = 0;
    std::vector<Image> pixels_;
    std::optional<PointMask> mask_;
    std::map<int, Image> coefficients_;
    std::optional<Vec2d> range_;
};

} // namespace cv::oclreg::detail
