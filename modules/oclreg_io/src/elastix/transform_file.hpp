// TransformParameters files.
#pragma once

#include "result_image.hpp"

namespace cv::oclreg::detail {

/// A file with the chain of initial transforms behind it.
struct TransformFile {
    /// Names the file in any error. `log` hears of odd keys, and protects the files.
    explicit TransformFile(const std::string& path, ElastixLog* log = nullptr);

    Transform transform;
    ResultRecipe recipe;
    Geometry indexGrid; ///< The space that indices refer to.
    Geometry grid;      ///< The part of it that is resampled. Empty if the file gives no size.
};

/// The mapping of such a file, for commands other than transformix.
Transform readElastixMapping(const std::string& path);

/// One link of a chain.
struct TransformLink {
    std::string name; ///< Of elastix's class.
    std::vector<double> parameters;
    Vec3d centre;
    bool zyx = false;
    Transform spline;                          ///< Gives the parameters, if it is a B-spline or a kernel spline.
    const ParameterFile* kernelKeys = nullptr; ///< The file that chose the kernel.
    std::string fieldPath;
    int fieldOrder = 1;
    std::string initialPath;
    bool adds = false;
};

std::string formatTransformFile(const TransformLink& link, const Geometry& grid, const ResultRecipe& recipe, bool toml);

SplineKernel splineKernelIn(const ParameterFile& file, int dims);

/// Whether HowToCombineTransforms says Add.
bool addsToInitial(const ParameterFile& file);

} // namespace cv::oclreg::detail
