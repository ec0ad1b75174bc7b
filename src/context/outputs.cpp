#include "context/outputs.hpp"

#include "context/ownership.hpp"
#include "context/selection.hpp"

namespace cv::oclreg::detail {

std::vector<int> sizesOf(InputArray array) {
    std::vector<int> sizes(array.sizend(nullptr));
    array.sizend(sizes.data());
    return sizes;
}

void requireCurrent(InputArray array, const char* argument) {
    const UMatData* data = array.isUMat() ? array.getUMat().u : nullptr;
    if (contextOf(data))
        requireContext(data, contextOf(ExecutionContext::getCurrent()), format("'%s'", argument));
}

bool createOutput(OutputArray dst, const std::vector<int>& sizes, int type) {
    requireCurrent(dst, "dst");
    if (!dst.empty() && dst.type() == type && sizesOf(dst) == sizes)
        return false;
    const ExecutionContext context = dst.isUMat() ? currentContext() : ExecutionContext();
    if (context.empty() || dst.fixedSize() || dst.fixedType())
        dst.create(static_cast<int>(sizes.size()), sizes.data(), type);
    else
        dst.getUMatRef() = allocate(context, sizes, type);
    return true;
}

} // namespace cv::oclreg::detail
