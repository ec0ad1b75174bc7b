// The step rule of the dense solver: Adam on a blurred gradient, and a blur of the field after each step.
#pragma once

#include "filter/small_blur.hpp"

namespace cv::oclreg::detail {

class FieldDescent {
public:
    struct Settings {
        Vec3d voxels;        ///< In a unit of length, along each axis.
        double gradientBlur; ///< Sigma, in units of length.
        double fieldBlur;
        bool compose = true; ///< Whether a step is composed with the field, or added to it.
    };

    FieldDescent(const Engine& engine, const Geometry& grid, const Settings& settings);

    /// Returns the field after a step of about `rate` units of length. Both arguments are planes, one for each axis.
    Buffer step(const Buffer& field, Buffer gradient, double rate);

private:
    Engine engine_;
    Geometry grid_;
    Settings settings_;
    RepeatedBlur gradientBlur_, fieldBlur_;
    Buffer means_, squares_;
    int steps_ = 0;
    double typicalGradient_ = 0;
};

} // namespace cv::oclreg::detail
