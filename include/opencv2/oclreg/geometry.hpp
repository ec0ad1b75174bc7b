#ifndef OPENCV_OCLREG_GEOMETRY_HPP
#define OPENCV_OCLREG_GEOMETRY_HPP

#include <opencv2/core.hpp>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief A 2D or 3D grid of voxel centres in LPS millimetres, as in ITK.

world = origin + direction * (spacing .* index), with indices in the order x, y, z. A 2D grid keeps the defaults in its
third components, so the same 3D arithmetic serves both.
*/
struct CV_EXPORTS_W_SIMPLE Geometry {
    CV_PROP_RW int dims = 0;                       //!< 2 or 3; 0 for no grid.
    CV_PROP_RW Vec3i size = Vec3i(1, 1, 1);        //!< Voxels along x, y and z.
    CV_PROP_RW Vec3d spacing = Vec3d(1, 1, 1);     //!< The distance between voxel centres along each axis.
    CV_PROP_RW Vec3d origin;                       //!< The centre of the first voxel.
    CV_PROP_RW Matx33d direction = Matx33d::eye(); //!< Column k is the direction of index axis k.

    CV_WRAP Geometry() = default;
    /** @brief A 2D grid with unit spacing. */
    CV_WRAP explicit Geometry(Size size);
    /** @brief A 3D grid with unit spacing. */
    CV_WRAP explicit Geometry(const Vec3i& size);

    /** @brief The number of voxels. */
    CV_WRAP size_t total() const;
    /** @brief The homogeneous matrix from (x, y, z, 1) indices to world coordinates. */
    CV_WRAP Matx44d indexToWorld() const;
    /** @brief The inverse of indexToWorld(). */
    CV_WRAP Matx44d worldToIndex() const;
    /** @brief The world position of the middle of the grid. */
    CV_WRAP Vec3d center() const;
    /** @brief Whether both grids have one size, and all their voxels lie within @p tolerance voxels of each other. */
    CV_WRAP bool matches(const Geometry& other, double tolerance = 1e-3) const;
    /** @brief Throws, naming the cause, unless sizes and spacings are positive, all is finite and the axes span. */
    CV_WRAP void validate() const;
};

//! @}

} // namespace cv::oclreg

#endif
