#pragma once

#include "opencv2/oclreg/transform.hpp"

#include <mutex>

namespace cv::oclreg {

struct Transform::Impl {
    Kind kind = Kind::Composition;
    int dims = 0;
    Matx44d matrix = Matx44d::eye(); ///< For a thin plate, its affine part.
    /// Floats or doubles. A thin plate has a row of landmarks, each a position in this image's index space and a
    /// weight.
    Image vectors;
    int order = 0;
    std::vector<Transform> parts;
    int nestedSums = 0;
    std::vector<Vec3d> fixedLandmarks, movingLandmarks;
    bool cubic = false; ///< With `coupling`, the kernel of a KernelSpline.
    double coupling = 0;

    /// `vectors` as kernels read them.
    const Image& floatVectors() const;

private:
    mutable std::once_flag converted_;
    mutable Image floats_;
};

namespace detail {

/// Throws unless the transform applies to points of `dims` dimensions. `what` names their owner.
void requireDims(const Transform& transform, int dims, const char* what);

} // namespace detail
} // namespace cv::oclreg
