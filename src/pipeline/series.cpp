// A series or a stack as a stream, and back.
#include "opencv2/oclreg/process_objects.hpp"

#include "image/arrays.hpp"

#include <cstring>

namespace cv::oclreg {
namespace {

bool isStack(const Image& series) {
    return series.frameAxes().empty() && series.geometry().dims == 3;
}

int countFrames(const Image& series) {
    if (series.empty())
        CV_Error(Error::StsBadArg, "the series is empty");
    return isStack(series) ? series.geometry().size[2] : series.frames();
}

/// Slices that are tilted out of the x-y plane get axes of their own.
Geometry sliceOf(const Geometry& stack) {
    Geometry slice(Size(stack.size[0], stack.size[1]));
    const bool level = stack.direction(2, 0) == 0 && stack.direction(2, 1) == 0;
    for (int row = 0; row < 2; ++row) {
        slice.spacing[row] = stack.spacing[row];
        slice.origin[row] = stack.origin[row];
        for (int column = 0; column < 2 && level; ++column)
            slice.direction(row, column) = stack.direction(row, column);
    }
    return slice;
}

/// Slices of the grid `slice`, as far apart as those of `like`.
Geometry stackOf(const Geometry& slice, const Geometry& like) {
    if (slice.dims != 2)
        CV_Error(Error::StsBadArg, "a stack needs 2D frames");
    if (slice.matches(sliceOf(like)))
        return like;
    Geometry stack = slice;
    stack.dims = 3;
    stack.size[2] = like.size[2];
    stack.spacing[2] = like.spacing[2];
    stack.origin[2] = like.origin[2];
    return stack;
}

} // namespace

SeriesStreamer::SeriesStreamer(const Image& series, const StreamOptions& options)
    : Streamer("SeriesStreamer", options, countFrames(series)), series_(series) {}

Image SeriesStreamer::read(int64 index) {
    if (index < 0 || index >= count())
        return {};
    Image frame(isStack(series_) ? sliceOf(series_.geometry()) : series_.geometry(), series_.pixelType(),
                series_.channels());
    const size_t bytes = detail::byteCount(frame);
    std::memcpy(frame.mat(Access::Overwrite).data, series_.mat().data + index * bytes, bytes);
    return frame;
}

SeriesWriter::SeriesWriter(int count) : Writer("SeriesWriter"), axes_{FrameAxis{count}} {
    if (count < 1)
        CV_Error_(Error::StsBadArg, ("a series needs at least one frame, not %d", count));
}

SeriesWriter::SeriesWriter(const Image& like) : SeriesWriter(countFrames(like)) {
    axes_ = like.frameAxes();
    if (isStack(like))
        stack_ = like.geometry();
}

void SeriesWriter::write(int64 index, const Image& frame) {
    const Geometry grid = stack_.dims == 0 ? frame.geometry() : stackOf(frame.geometry(), stack_);
    if (series_.empty()) {
        series_ = Image(grid, frame.pixelType(), frame.channels(), axes_);
        const Mat all = series_.mat(Access::Overwrite);
        std::memset(all.data, 0, all.total() * all.elemSize());
    }
    const int count = stack_.dims == 0 ? series_.frames() : stack_.size[2];
    if (index < 0 || index >= count)
        CV_Error_(Error::StsOutOfRange, ("the series has room for only %d frames", count));
    if (grid.size != series_.geometry().size || frame.pixelType() != series_.pixelType() ||
        frame.channels() != series_.channels() || frame.frames() != 1)
        CV_Error(Error::StsUnmatchedSizes, "frame " + std::to_string(index) +
                                               " differs from the first in size or pixel type, or is itself a series");
    const size_t bytes = detail::byteCount(frame);
    std::memcpy(series_.mat(Access::ReadWrite).data + index * bytes, frame.mat().data, bytes);
}

} // namespace cv::oclreg
