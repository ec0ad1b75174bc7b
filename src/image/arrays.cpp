#include "image/arrays.hpp"

#include "context/outputs.hpp"
#include "context/selection.hpp"
#include "image/pixels.hpp"
#include "opencv2/oclreg/context.hpp"

namespace cv::oclreg::detail {

std::vector<int> matrixSizes(const Geometry& geometry) {
    std::vector<int> sizes;
    for (int axis = geometry.dims - 1; axis >= 0; --axis)
        sizes.push_back(geometry.size[axis]);
    return sizes;
}

size_t byteCount(const Image& image) {
    return image.empty() ? 0 : image.geometry().total() * sizeOf(image.pixelType()) * image.channels() * image.frames();
}

Image borrowImage(InputArray array) {
    return {array, Geometry(), Wrapping::Borrowed};
}

void storeResult(const Image& result, OutputArray dst) {
    requireCurrent(dst, "dst");
    const auto context = dst.isUMat() ? currentContext() : ocl::OpenCLExecutionContext();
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

} // namespace cv::oclreg::detail
