#include "../file/input.hpp"
#include "../file/text.hpp"
#include "itk.hpp"
#include "transform/homogeneous.hpp"

#include <cmath>
#include <map>

namespace cv::oclreg::detail {

namespace {

/// Hands out a class's parameters in order. T(x) = matrix (x - centre) + centre + translation.
class Linear {
public:
    Linear(const ItkEntry& entry, int dims) : entry_(entry), dims_(dims) {}

    /// A missing parameter is 0 here, and an error in finish().
    double number() { return ++used_ <= entry_.parameters.size() ? entry_.parameters[used_ - 1] : 0; }

    Vec3d vector(double third = 0) {
        Vec3d values(0, 0, third);
        for (int axis = 0; axis < dims_; ++axis)
            values[axis] = number();
        return values;
    }

    Linear& rows() {
        for (int row = 0; row < dims_; ++row)
            for (int column = 0; column < dims_; ++column)
                matrix_(row, column) = number();
        return *this;
    }

    Linear& euler() {
        if (dims_ == 2)
            return times(turn(2, number()));
        const Vec3d angles = vector();
        const Matx33d x = turn(0, angles[0]), y = turn(1, angles[1]), z = turn(2, angles[2]);
        const bool zyx = entry_.fixedParameters.size() > 3 && entry_.fixedParameters[3] != 0;
        return times(zyx ? z * y * x : z * x * y);
    }

    /// A unit quaternion, given by its vector part.
    Linear& versor() {
        const Vec3d v = vector();
        const Vec3d bounded = v / std::max(1.0, norm(v));
        return times(rotationOf(std::sqrt(std::max(0.0, 1 - bounded.dot(bounded))), bounded));
    }

    Linear& quaternion() {
        const Vec3d v = vector();
        return times(rotationOf(number(), v));
    }

    Linear& uniformScale() {
        const double scale = number();
        return times(Matx33d::diag({scale, scale, dims_ == 3 ? scale : 1}));
    }

    Linear& scales() { return times(Matx33d::diag(vector(1))); }

    /// The older versor classes add their scales and skews to the rotation's entries.
    Linear& addedScales() {
        matrix_ += Matx33d::diag(vector(1)) - Matx33d::eye();
        return *this;
    }

    Linear& addedSkews() {
        for (const int entry : {1, 2, 3, 5, 6, 7})
            matrix_.val[entry] += number();
        return *this;
    }

    Linear& upperSkews() {
        const Vec3d skews = vector();
        return times({1, skews[0], skews[1], 0, 1, skews[2], 0, 0, 1});
    }

    /// For the classes whose centre is an ordinary parameter.
    Linear& centre() {
        centre_ = vector();
        return *this;
    }

    Linear& fixedCentre() {
        const std::vector<double>& fixed = entry_.fixedParameters;
        if (fixed.size() < static_cast<size_t>(dims_))
            requireCount(fixed, dims_, "FixedParameters of " + entry_.type);
        std::copy_n(fixed.begin(), dims_, centre_.val);
        return *this;
    }

    Linear& translation() {
        translation_ = vector();
        return *this;
    }

    Transform finish() const {
        requireCount(entry_.parameters, used_, "Parameters of " + entry_.type);
        return Transform::affine(dims_, matrix_, translation_, centre_);
    }

private:
    static Matx33d turn(int axis, double angle) {
        Vec3d angles;
        angles[axis] = angle;
        return Transform::euler(3, angles).matrix().get_minor<3, 3>(0, 0);
    }

    Linear& times(const Matx33d& factor) {
        matrix_ = matrix_ * factor;
        return *this;
    }

    const ItkEntry& entry_;
    int dims_;
    size_t used_ = 0;
    Matx33d matrix_ = Matx33d::eye();
    Vec3d centre_, translation_;
};

using Step = Linear& (Linear::*)();

/// The parts of each class, in the order of its parameters.
const std::map<std::string, std::vector<Step>>& classes() {
    using L = Linear;
    static const std::vector<Step> affine{&L::rows, &L::translation, &L::fixedCentre};
    static const std::vector<Step> euler{&L::euler, &L::translation, &L::fixedCentre};
    static const std::map<std::string, std::vector<Step>> all{
        {"IdentityTransform", {}},
        {"TranslationTransform", {&L::translation}},
        {"ScaleTransform", {&L::scales, &L::fixedCentre}},
        {"AffineTransform", affine},
        {"MatrixOffsetTransformBase", affine},
        {"Rigid3DTransform", affine},
        {"FixedCenterOfRotationAffineTransform", affine},
        {"CenteredAffineTransform", {&L::rows, &L::centre, &L::translation}},
        {"Euler2DTransform", euler},
        {"Rigid2DTransform", euler},
        {"Euler3DTransform", euler},
        {"CenteredRigid2DTransform", {&L::euler, &L::centre, &L::translation}},
        {"CenteredEuler3DTransform", {&L::euler, &L::centre, &L::translation}},
        {"Similarity2DTransform", {&L::uniformScale, &L::euler, &L::translation, &L::fixedCentre}},
        {"CenteredSimilarity2DTransform", {&L::uniformScale, &L::euler, &L::centre, &L::translation}},
        {"VersorTransform", {&L::versor, &L::fixedCentre}},
        {"VersorRigid3DTransform", {&L::versor, &L::translation, &L::fixedCentre}},
        {"QuaternionRigidTransform", {&L::quaternion, &L::translation, &L::fixedCentre}},
        {"Similarity3DTransform", {&L::versor, &L::translation, &L::uniformScale, &L::fixedCentre}},
        {"ScaleVersor3DTransform", {&L::versor, &L::translation, &L::addedScales, &L::fixedCentre}},
        {"ScaleSkewVersor3DTransform", {&L::versor, &L::translation, &L::addedScales, &L::addedSkews, &L::fixedCentre}},
        {"ComposeScaleSkewVersor3DTransform",
         {&L::versor, &L::translation, &L::scales, &L::upperSkews, &L::fixedCentre}},
    };
    return all;
}

} // namespace

Transform linearFromItk(const std::string& name, int dims, const ItkEntry& entry) {
    const auto found = classes().find(name);
    if (found == classes().end())
        fail("the transform " + excerpt(entry.type) + " is not supported");
    Linear linear(entry, dims);
    for (const Step step : found->second)
        (linear.*step)();
    return linear.finish();
}

} // namespace cv::oclreg::detail
