#include "context/outputs.hpp"

#include "context/ownership.hpp"
#include "context/selection.hpp"

namespace cv::oclreg::detail {

std::string describeSizes(const std::vector<int>& sizes) {
    std::string text;
    for (const int size : sizes)
        text += (text.empty() ? "" : " x ") + std::to_string(size);
    return text;
}

void requireCurrent(InputArray array, const char* argument) {
    const UMatData* data = array.isUMat() ? array.getUMat().u : nullptr;
    if (contextOf(data) && ocl::useOpenCL())
        requireContext(data, contextOf(currentContext()), format("'%s'", argument));
}

bool createOutput(OutputArray dst, const std::vector<int>& sizes, int type) {
    requireCurrent(dst, "dst");
    if (!dst.empty() && dst.type() == type && sizesOf(dst) == sizes)
        return false;
    if (dst.fixedType() && dst.type() != type)
        CV_Error(Error::StsUnmatchedFormats,
                 "'dst' is fixed as " + typeToString(dst.type()) + ", but the result is " + typeToString(type));
    if (dst.fixedSize() && (dst.isMat() || dst.isUMat()))
        CV_Error(Error::StsUnmatchedSizes, "'dst' is fixed as " +
                                               (dst.empty() ? "empty" : describeSizes(sizesOf(dst))) +
                                               ", but the result is " + describeSizes(sizes));
    ExecutionContext context;
    if (dst.isUMat())
        context = ocl::useOpenCL() ? currentContext() : ownerOf(dst.getUMat().u);
    if (context.empty() || !context.useOpenCL())
        dst.create(static_cast<int>(sizes.size()), sizes.data(), type);
    else
        dst.getUMatRef() = allocate(context, sizes, type);
    return true;
}

} // namespace cv::oclreg::detail
