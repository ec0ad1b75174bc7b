#include "png_rows.hpp"

#include "../file/compression.hpp"
#include "raw.hpp"

#include <cstring>
#include <png.h>

namespace cv::oclreg::detail {

namespace {

/// A pixel has at most this many bytes. They are worked on together, and the spare lanes are overwritten by the next.
constexpr size_t widestPixel = 8;
using PixelBytes = uint8_t __attribute__((vector_size(widestPixel)));
using PixelLanes = int16_t __attribute__((vector_size(2 * widestPixel)));

PixelLanes lanesAt(const uchar* bytes) {
    PixelBytes pixel;
    std::memcpy(&pixel, bytes, sizeof pixel);
    return __builtin_convertvector(pixel, PixelLanes);
}

/// Paeth's predictor: the neighbour that is nearest to left + up - corner, the first of them in a tie.
PixelLanes nearestNeighbour(PixelLanes left, PixelLanes up, PixelLanes corner) {
    const auto magnitude = [](PixelLanes x) { return x > -x ? x : -x; };
    const PixelLanes toLeft = magnitude(up - corner), toUp = magnitude(left - corner);
    const PixelLanes toCorner = magnitude(left + (up - 2 * corner));
    return toLeft > (toUp < toCorner ? toUp : toCorner) ? (toUp > toCorner ? corner : up) : left;
}

/// Every array has `widestPixel` bytes to spare. False for an unknown code.
bool unfilterRow(int code, const uchar* differences, const uchar* above, uchar* row, size_t count, size_t step) {
    const auto add = [&](size_t stride, const auto& predict) {
        PixelLanes left{}, corner{};
        for (size_t i = 0; i < count; i += stride) {
            const PixelLanes up = lanesAt(above + i);
            left = (lanesAt(differences + i) + predict(left, up, corner)) & 0xFF;
            corner = up;
            const auto bytes = __builtin_convertvector(left, PixelBytes);
            std::memcpy(row + i, &bytes, sizeof bytes);
        }
        return true;
    };
    switch (code) {
    case PNG_FILTER_VALUE_NONE: return add(widestPixel, [](auto...) { return PixelLanes{}; });
    case PNG_FILTER_VALUE_SUB: return add(step, [](auto left, auto...) { return left; });
    case PNG_FILTER_VALUE_UP: return add(widestPixel, [](auto, auto up, auto) { return up; });
    case PNG_FILTER_VALUE_AVG: return add(step, [](auto left, auto up, auto) { return (left + up) >> 1; });
    case PNG_FILTER_VALUE_PAETH: return add(step, [](auto... three) { return nearestNeighbour(three...); });
    default: return false;
    }
}

/// PNG is big-endian.
void swapIfNeeded(void* row, const Mat& pixels) {
    if (!hostIsBigEndian())
        swapBytes(row, pixels.cols * pixels.elemSize(), pixels.elemSize1());
}

} // namespace

std::string filterRows(const Mat& pixels) {
    const size_t rowBytes = pixels.cols * pixels.elemSize();
    std::string rows((rowBytes + 1) * pixels.rows, PNG_FILTER_VALUE_UP);
    const std::vector<uchar> zeros(rowBytes);
    for (int y = 0; y < pixels.rows; ++y) {
        const uchar *row = pixels.ptr(y), *above = y > 0 ? pixels.ptr(y - 1) : zeros.data();
        char* to = &rows[y * (rowBytes + 1) + 1];
        for (size_t i = 0; i < rowBytes; ++i)
            to[i] = static_cast<char>(row[i] - above[i]);
        swapIfNeeded(to, pixels);
    }
    return rows;
}

bool inflateRows(std::string_view stream, Mat& pixels) {
    const size_t rowBytes = pixels.cols * pixels.elemSize(), size = (rowBytes + 1) * pixels.rows;
    const Bytes filtered(size + widestPixel);
    if (!inflateExactly(stream, filtered.data(), size))
        return false;
    std::vector<uchar> row(rowBytes + widestPixel), above = row;
    for (int y = 0; y < pixels.rows; ++y, row.swap(above)) {
        const uchar* code = filtered.data() + y * (rowBytes + 1);
        if (!unfilterRow(*code, code + 1, above.data(), row.data(), rowBytes, pixels.elemSize()))
            return false;
        swapIfNeeded(std::memcpy(pixels.ptr(y), row.data(), rowBytes), pixels);
    }
    return true;
}

} // namespace cv::oclreg::detail
