#include "context/outputs.hpp"
#include "context/transfer.hpp"
#include "opencv2/oclreg/memory.hpp"

namespace cv::oclreg {

void copyTo(InputArray src, OutputArray dst, InputArray mask) {
    CV_Assert(mask.empty());
    if (src.empty())
        return dst.release();
    detail::createOutput(dst, detail::sizesOf(src), src.type());
    detail::transfer(src, dst);
}

} // namespace cv::oclreg
