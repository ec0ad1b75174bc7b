#include "image/arrays.hpp"

#include "context/outputs.hpp"
#include "context/selection.hpp"

namespace cv::oclreg::detail {

std::vector<int> matrixSizes(const Geometry& geometry) {
    std::vector<int> sizes;
    for (int axis = geometry.dims - 1; axis >= 0; --axis)
        sizes.push_back(geometry.size[axis]);
    return sizes;
}

ocl::OpenCLExecutionContext contextOfArrays(InputArray src, OutputArray dst) {
    requireCurrent(dst, "dst");
    return src.isUMat() || dst.isUMat() ? currentContext() : ocl::OpenCLExecutionContext();
}

void storeResult(const Image& result, OutputArray dst) {
    const ocl::OpenCLExecutionContext context = contextOfArrays(noArray(), dst);
    const bool takesOver = dst.empty() && !dst.fixedType() && !dst.fixedSize();
    if (takesOver && dst.isMat())
        dst.getMatRef() = result.mat();
    else if (takesOver && !context.empty())
        dst.getUMatRef() = result.umat(context);
    else if (result.home().empty())
        copyTo(result.mat(), dst);
    else
        copyTo(result.umat(result.home()), dst);
}

Image wrapOutput(OutputArray dst, const Geometry& geometry, PixelType type, int channels) {
    createOutput(dst, matrixSizes(geometry), CV_MAKETYPE(storageDepth(type), channels));
    return Image(dst, geometry);
}

} // namespace cv::oclreg::detail
