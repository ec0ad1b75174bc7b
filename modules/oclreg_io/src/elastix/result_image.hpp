// How elastix reads its images, and makes its result.
#pragma once

#include "../file/output.hpp"
#include "log.hpp"
#include "opencv2/oclreg/resample.hpp"
#include "parameter_file.hpp"

namespace cv::oclreg::detail {

/// The keys that parameter files and TransformParameters files share.
struct ResultRecipe {
    ResultRecipe() = default;
    explicit ResultRecipe(const ParameterFile& file);

    PixelType pixelType() const;
    /// The grid as the transform sees it: without its direction, unless those are used.
    Geometry seen(Geometry grid) const;
    /// One channel, on the grid as seen.
    Image prepare(const Image& image) const;
    /// Truncates toward zero, and saturates.
    Image convert(const Image& values, const String& device) const;
    /// `moving` is prepared. The result is on `grid`, as given.
    Image warp(const Image& moving, const Transform& transform, const Geometry& grid, const String& device) const;
    /// Throws if ResultImageFormat cannot hold an image like this one. It reads no pixel.
    void checkImage(const Image& image, ElastixLog& log) const;
    /// `path` ends in the extension.
    void stage(OutputFiles& files, const std::string& path, const Image& image, ElastixLog& log) const;
    void write(ParameterWriter& writer) const;

    bool useDirections = true;
    bool compress = false;
    std::string interpolator = "FinalBSplineInterpolator", extension = "mhd", typeName = "float",
                internalTypeName = "float";
    int order = 3;
    double outsideValue = 0;
};

} // namespace cv::oclreg::detail
