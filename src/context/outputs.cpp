#include "context/outputs.hpp"

#include "context/ownership.hpp"
#include "context/selection.hpp"

namespace cv::oclreg::detail {

void requireCurrent(InputArray array, const char* argument) {
    const UMatData* data = array.isUMat() ? array.getUMat().u : nullptr;
    if (contextOf(data) && ocl::useOpenCL())
        requireContext(data, contextOf(currentContext()), format("'%s'", argument));
}

bool createOutput(OutputArray dst, const std::vector<int>& sizes, int type) {
    requireCurrent(dst, "dst");
    if (!dst.empty() && dst.type() == type && sizesOf(dst) == sizes)
        return false;
    ExecutionContext context;
    if (dst.isUMat())
        context = ocl::useOpenCL() ? currentContext() : ownerOf(dst.getUMat().u);
    if (context.empty() || dst.fixedSize() || (dst.fixedType() && dst.type() != type))
        dst.create(static_cast<int>(sizes.size()), sizes.data(), type);
    else
        dst.getUMatRef() = allocate(context, sizes, type);
    return true;
}

} // namespace cv::oclreg::detail
