// Transforms made of vectors or of other transforms, and what any transform holds.
#include "transform/chain_plan.hpp"

namespace cv::oclreg {
namespace {

using Kind = Transform::Kind;

Transform displacing(Kind kind, const Image& vectors, int order, const char* what) {
    if (vectors.empty())
        CV_Error_(Error::StsBadArg, ("the %s has no pixels", what));
    const int dims = vectors.geometry().dims;
    if (vectors.channels() != dims || vectors.frames() != 1)
        CV_Error_(Error::StsBadArg, ("a %dD %s needs %d channels and one frame, but has %d and %d", dims, what, dims,
                                     vectors.channels(), vectors.frames()));
    if (vectors.pixelType() != PixelType::Float32 && vectors.pixelType() != PixelType::Float64)
        CV_Error_(Error::StsBadArg,
                  ("a %s holds float32 or float64, not %s", what, nameOf(vectors.pixelType()).c_str()));
    auto impl = std::make_shared<Transform::Impl>();
    impl->kind = kind;
    impl->dims = dims;
    impl->vectors = vectors;
    impl->order = order;
    return Transform(impl);
}

/// Both ways of combining are associative, so members of the same kind are spliced in.
Transform combine(Kind kind, const std::vector<Transform>& parts) {
    auto impl = std::make_shared<Transform::Impl>();
    impl->kind = kind;
    for (const Transform& part : parts) {
        if (part.dims() == 0)
            continue;
        if (impl->dims != 0 && impl->dims != part.dims())
            CV_Error(Error::StsBadArg, "2D and 3D transforms cannot be combined");
        impl->dims = part.dims();
        const std::vector<Transform> members = part.kind() == kind ? part.parts() : std::vector<Transform>{part};
        impl->parts.insert(impl->parts.end(), members.begin(), members.end());
    }
    if (impl->parts.size() < 2)
        return impl->parts.empty() ? Transform() : impl->parts[0];
    for (const Transform& part : impl->parts)
        impl->nestedSums = std::max(impl->nestedSums, part.impl().nestedSums + (kind == Kind::Sum ? 1 : 0));
    if (impl->nestedSums > detail::MOST_NESTED_SUMS)
        CV_Error_(Error::StsOutOfRange, ("sums of transforms nest at most %d deep", detail::MOST_NESTED_SUMS));
    return Transform(impl);
}

} // namespace

Transform::Transform() : impl_(std::make_shared<Impl>()) {}

Transform::Transform(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Transform Transform::bspline(const Image& coefficients, int order) {
    if (order < 1 || order > 3)
        CV_Error_(Error::StsBadArg, ("a B-spline transform has an order from 1 to 3, not %d", order));
    const Geometry& nodes = coefficients.geometry();
    for (int axis = 0; axis < nodes.dims; ++axis)
        if (nodes.size[axis] <= order)
            CV_Error_(Error::StsBadSize, ("a B-spline of order %d needs %d nodes along each axis, but has %d along %c",
                                          order, order + 1, nodes.size[axis], "xyz"[axis]));
    return displacing(Kind::BSpline, coefficients, order, "B-spline grid");
}

Transform Transform::field(const Image& displacements, int order) {
    if (order != 0 && order != 1)
        CV_Error_(Error::StsBadArg, ("a field is interpolated with order 0 or 1, not %d", order));
    return displacing(Kind::Field, displacements, order, "displacement field");
}

Transform Transform::compose(const std::vector<Transform>& steps) {
    return combine(Kind::Composition, steps);
}

Transform Transform::sum(const std::vector<Transform>& terms) {
    return combine(Kind::Sum, terms);
}

Transform::Kind Transform::kind() const {
    return impl_->kind;
}

int Transform::dims() const {
    return impl_->dims;
}

Image Transform::vectors() const {
    return kind() == Kind::ThinPlate ? Image() : impl_->vectors;
}

int Transform::order() const {
    return impl_->order;
}

std::vector<Transform> Transform::parts() const {
    return impl_->parts;
}

std::vector<Vec3d> Transform::fixedLandmarks() const {
    return impl_->fixedLandmarks;
}

std::vector<Vec3d> Transform::movingLandmarks() const {
    return impl_->movingLandmarks;
}

const Image& Transform::Impl::floatVectors() const {
    if (vectors.pixelType() == PixelType::Float32)
        return vectors;
    std::call_once(converted_, [this] {
        floats_ = Image(vectors.geometry(), PixelType::Float32, vectors.channels());
        vectors.mat().convertTo(floats_.mat(Access::Overwrite), CV_32F);
    });
    return floats_;
}

void detail::requireDims(const Transform& transform, int dims, const char* what) {
    if (transform.dims() != 0 && transform.dims() != dims)
        CV_Error_(Error::StsBadArg, ("the transform is %dD, but the %s is %dD", transform.dims(), what, dims));
}

} // namespace cv::oclreg
