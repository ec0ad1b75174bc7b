// The Gaussian pyramid of a pair. Levels are set in world units, so thick slices shrink only once the rest catches up.
#pragma once

#include "metric/scan.hpp"

#include <deque>

namespace cv::oclreg::detail {

/// Among the axes that have more than one voxel.
double finestSpacing(const Geometry& geometry);

/// The same box with voxels of about `spacing`, but none finer than before, and at least `fewest` along an axis.
Geometry coarsened(const Geometry& geometry, double spacing, int fewest);

/// The blur that goes before resampling from `fine` to `coarse`.
Taps antialiasing(const Geometry& fine, const Geometry& coarse);

/// Blurs and resamples onto a grid that is up to about twice as coarse.
Scan shrink(const Engine& engine, const Scan& scan, const Geometry& coarse);

class Levels {
public:
    Levels(const Engine& engine, const Scan& fixed, const Scan& moving);

    /// Level 0 has the finest spacing that both images can show, and each further one doubles it.
    const Level& operator[](int index);

private:
    Scan shrunk(Scan scan, double spacing) const;

    Engine engine_;
    std::deque<Level> levels_;
};

/// The lengths of a grid's sides in world units, longest first.
Vec3d sortedSides(const Geometry& geometry);

} // namespace cv::oclreg::detail
