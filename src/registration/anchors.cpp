// The points of an image by which a linear model is started.
#include "metric/point_mask.hpp"
#include "opencv2/oclreg/filter.hpp"
#include "opencv2/oclreg/parametric.hpp"

namespace cv::oclreg {
namespace detail {
namespace {

Vec3d centreOfMass(const Image& image, const PointMask& mask, int points) {
    const Geometry& grid = image.geometry();
    const Mat values = cast(image, PixelType::Float32, "cpu").mat();
    Vec3d moment;
    double mass = 0;
    for (const Vec3i at : mask.lattice(grid, points > 0 ? mask.strideFor(grid, points) : Vec3i::all(1))) {
        const double value =
            values.ptr<float>()[(static_cast<size_t>(at[2]) * grid.size[1] + at[1]) * grid.size[0] + at[0]];
        moment += value * Vec3d(at);
        mass += value;
    }
    if (mass == 0 || !std::isfinite(mass))
        CV_Error(Error::StsBadArg, "an image has no centre of mass: its values add up to 0, or are not finite");
    return applyMatrix(grid.indexToWorld(), moment / mass);
}

} // namespace
} // namespace detail

Vec3d anchorOf(const Image& image, const Image& mask, Anchor anchor, int points) {
    if (image.empty() || image.channels() != 1)
        CV_Error(Error::StsBadArg, "an anchor needs an image of one channel");
    if (anchor == Anchor::Origin)
        return image.geometry().origin;
    const detail::PointMask within(mask);
    if (anchor == Anchor::Mass)
        return detail::centreOfMass(image, within, points);
    const Geometry& grid = (mask.empty() ? image : mask).geometry();
    detail::PointBox box = mask.empty() ? detail::PointBox::of(grid) : within.bounds();
    if (anchor == Anchor::Top)
        box.high += Vec3d(1, 1, grid.dims - 2);
    box = box.mapped(grid.indexToWorld());
    const Vec3d middle = (box.low + box.high) / 2;
    return {middle[0], middle[1], anchor == Anchor::Top ? box.high[2] : middle[2]};
}

} // namespace cv::oclreg
