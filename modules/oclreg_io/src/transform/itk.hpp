// ITK's transforms, as its text files and ANTs' MATLAB files list them.
#pragma once

#include "opencv2/oclreg/transform.hpp"

#include <string>

namespace cv::oclreg::detail {

struct ItkEntry {
    std::string type; ///< Such as `AffineTransform_double_3_3`.
    std::vector<double> parameters, fixedParameters;
};

Transform fromItk(const std::vector<ItkEntry>& entries);
/// `steps` are in the order in which they act on a point, and hasItkForm() holds for each.
std::vector<ItkEntry> toItk(const std::vector<Transform>& steps);
bool hasItkForm(const Transform& step);

/// A B-spline's parameters are `planar`: all x components, then all y. A field lists vector by vector. An error calls
/// them `what`.
Image vectorsFromItk(const Geometry& grid, const std::vector<double>& parameters, bool planar, const std::string& what);
std::vector<double> vectorsToItk(const Image& vectors, bool planar);
/// The matrix by rows and then the translation, for a centre at 0.
std::vector<double> affineToItk(const Transform& affine);

/// The linear transform of class `name`, such as `Euler3DTransform`.
Transform linearFromItk(const std::string& name, int dims, const ItkEntry& entry);

std::vector<ItkEntry> parseItkText(std::string_view text);
std::string formatItkText(const std::vector<ItkEntry>& entries);
std::vector<ItkEntry> parseMatlab(std::string_view bytes);
std::string formatMatlab(const ItkEntry& entry);

} // namespace cv::oclreg::detail
