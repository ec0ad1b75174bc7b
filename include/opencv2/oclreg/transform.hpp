#ifndef OPENCV_OCLREG_TRANSFORM_HPP
#define OPENCV_OCLREG_TRANSFORM_HPP

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief A mapping from fixed points to moving points, in world coordinates: result(x) = moving(T(x)).

A Transform never changes, and is cheap to copy.
*/
class CV_EXPORTS_W_SIMPLE Transform {
public:
    enum class Kind { Affine, Homography, BSpline, ThinPlate, Field, Composition, Sum };

    /** @brief The identity, in any dimension: a composition of nothing. */
    CV_WRAP Transform();

    /** @brief T(x) = A x + t, from the upper rows of @p matrix. In 2D its third row and column are the identity's. */
    CV_WRAP static Transform affine(int dims, const Matx44d& matrix);
    /** @brief The 2D projective mapping of (x, y, 1). */
    CV_WRAP static Transform homography(const Matx33d& matrix);
    /** @brief T(x) = x + a B-spline of @p order 1 to 3, whose nodes are the voxels of @p coefficients. */
    CV_WRAP static Transform bspline(const Image& coefficients, int order = 3);
    /** @brief T(x) = x + @p displacements interpolated at x. The image has one channel for each world axis. */
    CV_WRAP static Transform field(const Image& displacements);
    /** @brief Applies @p steps to a point from first to last. */
    CV_WRAP static Transform compose(const std::vector<Transform>& steps);

    CV_WRAP Kind kind() const;
    /** @brief 2 or 3; 0 for the identity of any dimension. */
    CV_WRAP int dims() const;
    /** @brief The matrix of an affine transform. A homography has its rows and columns at 0, 1 and 3. */
    CV_WRAP Matx44d matrix() const;
    /** @brief The displacements of a field, or the coefficients of a B-spline. */
    CV_WRAP Image vectors() const;
    /** @brief The order of a B-spline. */
    CV_WRAP int order() const;
    /** @brief The members of a composition or a sum. */
    CV_WRAP std::vector<Transform> parts() const;

    /** @brief Maps one point, in double precision. In 2D the third coordinate passes through. */
    CV_WRAP Vec3d map(const Vec3d& point) const;

    struct Impl;

private:
    std::shared_ptr<const Impl> impl_;
};

/** @brief The displacements T(x) - x at the voxels of @p grid, as floats. */
CV_EXPORTS_W Image toField(const Transform& transform, const Geometry& grid, const String& device = String());

/** @brief The determinant of dT/dx at the voxels of @p grid, as floats. */
CV_EXPORTS_W Image jacobianDeterminant(const Transform& transform, const Geometry& grid,
                                       const String& device = String());

//! @}

} // namespace cv::oclreg

#endif
