#include "opencv2/oclreg/image.hpp"

#include <array>

namespace cv::oclreg {
namespace {

struct Traits {
    const char* name;
    int depth;
};

const Traits& traitsOf(PixelType type) {
    static constexpr std::array<Traits, 11> table = {{{"uint8", CV_8U},
                                                      {"int8", CV_8S},
                                                      {"uint16", CV_16U},
                                                      {"int16", CV_16S},
                                                      {"int32", CV_32S},
                                                      {"float32", CV_32F},
                                                      {"float64", CV_64F},
                                                      {"float16", CV_16F},
                                                      {"uint32", CV_32S},
                                                      {"int64", CV_64F},
                                                      {"uint64", CV_64F}}};
    const auto index = static_cast<size_t>(type);
    if (index >= table.size())
        CV_Error_(Error::StsBadArg, ("%d is not a pixel type", static_cast<int>(type)));
    return table[index];
}

} // namespace

size_t sizeOf(PixelType type) {
    return CV_ELEM_SIZE1(storageDepth(type));
}

String nameOf(PixelType type) {
    return traitsOf(type).name;
}

int storageDepth(PixelType type) {
    return traitsOf(type).depth;
}

PixelType pixelTypeOf(int depth) {
    if (depth < CV_8U || depth > CV_16F)
        CV_Error_(Error::StsUnsupportedFormat, ("matrices of depth %d cannot be images", depth));
    return static_cast<PixelType>(depth);
}

} // namespace cv::oclreg
