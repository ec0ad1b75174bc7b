#include "image/host_memory.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace cv::oclreg::detail {

Mat allocateHost(const std::vector<int>& sizes, int type) {
    Mat m(sizes, type); // OpenCV aligns to 64 bytes and writes nothing.
#ifdef __linux__
    constexpr size_t hugePage = 2 << 20;
    const size_t bytes = m.total() * m.elemSize();
    if (bytes >= 2 * hugePage) {
        uchar* const start = alignPtr(m.data, getpagesize());
        madvise(start, static_cast<size_t>(m.data + bytes - start), MADV_HUGEPAGE);
    }
#endif
    return m;
}

} // namespace cv::oclreg::detail
