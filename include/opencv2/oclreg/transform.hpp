#ifndef OPENCV_OCLREG_TRANSFORM_HPP
#define OPENCV_OCLREG_TRANSFORM_HPP

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief The function G(x) that a spline places at each landmark, with r = |x| and Poisson's ratio v. */
struct SplineKernel {
    /** @brief The choices of G. */
    enum class Kind {
        ThinPlate,            //!< r^2 ln r in 2D, which has no other kernel, and -r in 3D.
        Volume,               //!< r^3.
        ElasticBody,          //!< (11 - 12 v) r^3 I - 3 r x x'.
        ElasticBodyReciprocal //!< x x' / r - (7 - 8 v) r I.
    };
    Kind kind = Kind::ThinPlate; //!< Which function.
    double stiffness = 0;        //!< Added to G(0). A positive one gives a smoother mapping that misses the landmarks.
    double poissonRatio = 0.3;   //!< From -1 to 0.5.
};

/** @brief A mapping from fixed points to moving points, in world coordinates: result(x) = moving(T(x)).

A Transform never changes, and is cheap to copy. It shares the pixels of the image that it was made from, so do not
write to them. Points are mapped in double precision. In 2D their third coordinate passes through.
*/
class CV_EXPORTS_W_SIMPLE Transform {
public:
    /** @brief Translations, rotations and similarities are of the kind Affine. */
    enum class Kind { Affine, Homography, BSpline, ThinPlate, Field, Composition, Sum };

    /** @brief The identity, in any dimension: a composition of nothing. */
    CV_WRAP Transform();

    /** @brief T(x) = x + @p offset. */
    CV_WRAP static Transform translation(int dims, const Vec3d& offset);
    /** @brief T(x) = R (x - center) + center + translation, with R = Rz Rx Ry as in ITK.

    @p angles are about x, y and z, in radians and right-handed. In 2D only the third may differ from 0.
    */
    CV_WRAP static Transform euler(int dims, const Vec3d& angles, const Vec3d& translation = Vec3d(),
                                   const Vec3d& center = Vec3d());
    /** @brief As euler(), with R times @p scale. */
    CV_WRAP static Transform similarity(int dims, double scale, const Vec3d& angles, const Vec3d& translation = Vec3d(),
                                        const Vec3d& center = Vec3d());
    /** @brief T(x) = A x + t, from the upper rows of @p matrix. In 2D its third row and column are the identity's. */
    CV_WRAP static Transform affine(int dims, const Matx44d& matrix);
    /** @brief T(x) = @p matrix (x - center) + center + translation. */
    CV_WRAP static Transform affine(int dims, const Matx33d& matrix, const Vec3d& translation,
                                    const Vec3d& center = Vec3d());
    /** @brief The 2D projective mapping of (x, y, 1). */
    CV_WRAP static Transform homography(const Matx33d& matrix);
    /** @brief T(x) = x + a B-spline of @p order 1 to 3, whose nodes are the voxels of @p coefficients.

    The image has a float32 or float64 channel for each world axis. Where a node is missing, T(x) = x.
    */
    CV_WRAP static Transform bspline(const Image& coefficients, int order = 3);
    /** @brief The thin-plate spline that takes each of @p fixed to its partner in @p moving, up to 5000 pairs.

    Its kernel is r^2 ln r in 2D and -r in 3D. @p stiffness is added to the kernel at r = 0: a positive one gives a
    smoother mapping that misses the landmarks.
    */
    CV_WRAP static Transform thinPlate(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving,
                                       double stiffness = 0);
    /** @brief As thinPlate(), and of that kind, with any @p kernel. An elastic one takes up to 1666 pairs. */
    static Transform kernelSpline(int dims, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving,
                                  const SplineKernel& kernel);
    /** @brief T(x) = x + @p displacements interpolated at x, linearly or, with @p order 0, from the nearest voxel.

    The image has a float32 or float64 channel for each world axis. Outside it, T(x) = x.
    */
    CV_WRAP static Transform field(const Image& displacements, int order = 1);
    /** @brief Applies @p steps to a point from first to last.

    Identities are dropped and compositions are spliced in. If one step is left, it is the result.
    */
    CV_WRAP static Transform compose(const std::vector<Transform>& steps);
    /** @brief T(x) = x + the sum of the displacements of @p terms at x. It is simplified as in compose(). */
    CV_WRAP static Transform sum(const std::vector<Transform>& terms);

    /** @brief How it is represented, which decides the accessors that apply. */
    CV_WRAP Transform::Kind kind() const;
    /** @brief 2 or 3; 0 for the identity of any dimension. */
    CV_WRAP int dims() const;
    /** @brief Whether one matrix describes it: an affine transform, a homography, or a chain of them. */
    CV_WRAP bool isLinear() const;
    /** @brief The matrix of a linear transform. A homography has its rows and columns at 0, 1 and 3. */
    CV_WRAP Matx44d matrix() const;
    /** @brief The displacements of a field, or the coefficients of a B-spline. */
    CV_WRAP Image vectors() const;
    /** @brief The order of a B-spline or a field. */
    CV_WRAP int order() const;
    /** @brief The members of a composition or a sum. */
    CV_WRAP std::vector<Transform> parts() const;
    /** @brief The landmarks of a thin plate. */
    CV_WRAP std::vector<Vec3d> fixedLandmarks() const;
    /** @brief Their partners. */
    CV_WRAP std::vector<Vec3d> movingLandmarks() const;

    /** @brief Maps one point. */
    CV_WRAP Vec3d map(const Vec3d& point) const;
    /** @brief Maps many points, much faster than map() does one by one. */
    CV_WRAP std::vector<Vec3d> mapPoints(const std::vector<Vec3d>& points) const;
    /** @brief dT/dx at a point: entry (i, j) is the derivative of component i along axis j. */
    CV_WRAP Matx33d jacobian(const Vec3d& point) const;

    /** @brief The exact inverse of a linear transform. For the others there is invert(). */
    CV_WRAP Transform inverse() const;
    /** @brief Finds the x with T(x) = y for each y of @p points, by iteration unless T is linear.

    @p residuals receives each distance |T(x) - y|. It is large where no point maps to y.
    */
    CV_WRAP std::vector<Vec3d> inverseMapPoints(const std::vector<Vec3d>& points,
                                                CV_OUT std::vector<double>& residuals) const;

    //! @cond IGNORED
    struct Impl;
    explicit Transform(std::shared_ptr<const Impl> impl);
    const Impl& impl() const { return *impl_; }
    //! @endcond

private:
    std::shared_ptr<const Impl> impl_;
};

/** @brief The displacements T(x) - x at the voxels of @p grid, as floats. */
CV_EXPORTS_W Image toField(const Transform& transform, const Geometry& grid, const String& device = String());

/** @brief The determinant of dT/dx at the voxels of @p grid, as floats.

A field that is read at its own voxels is differentiated by central differences.
*/
CV_EXPORTS_W Image jacobianDeterminant(const Transform& transform, const Geometry& grid,
                                       const String& device = String());

/** @brief As jacobianDeterminant(), but all of dT/dx, with its entries row by row in the channels. */
CV_EXPORTS_W Image jacobianMatrices(const Transform& transform, const Geometry& grid, const String& device = String());

/** @brief An inverse S of a transform T, and how good it is. */
struct CV_EXPORTS_W_SIMPLE Inversion {
    CV_PROP Transform transform;     //!< S.
    CV_PROP Image residuals;         //!< |T(S(y)) - y| at each voxel, in world units. Empty for an exact inverse.
    CV_PROP double maxResidual = 0;  //!< Large if no point maps to some voxel, as at the edge of a field.
    CV_PROP double meanResidual = 0; //!< Over the grid.
};

/** @brief Inverts a linear transform exactly, and any other by iteration, as a field on @p grid in the moving space. */
CV_EXPORTS_W Inversion invert(const Transform& transform, const Geometry& grid = Geometry(),
                              const String& device = String());

/** @brief The families that fitLandmarks() knows. */
enum class LandmarkModel { Translation, Rigid, Similarity, Affine, Homography, ThinPlate };

/** @brief The transform that takes @p fixed nearest to @p moving, by least squares.

Throws if the landmarks are too few, or too flat, to determine it.
*/
CV_EXPORTS_W Transform fitLandmarks(LandmarkModel model, int dims, const std::vector<Vec3d>& fixed,
                                    const std::vector<Vec3d>& moving);

//! @}

} // namespace cv::oclreg

#endif
