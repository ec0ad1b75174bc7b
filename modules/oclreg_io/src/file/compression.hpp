#pragma once

#include "output.hpp"

namespace cv::oclreg::detail {

/// Throws if no deflate stream of `compressedSize` bytes can hold `size` bytes.
void requireInflatable(size_t compressedSize, size_t size);

/// Fills `destination` from the zlib stream or the gzip members in `file` from `offset` on, and checks their sums.
void inflateFile(const InputFile& file, size_t offset, uchar* destination, size_t size);

/// Fills `destination` from a zlib stream. False if that is corrupt, or does not hold just `size` bytes.
bool inflateExactly(std::string_view stream, uchar* destination, size_t size);

/// At most the first `count` bytes of a file's content, whether or not it is in gzip form.
std::string inflatedHead(const std::string& path, size_t count);

bool isGzip(std::string_view head);

enum class Wrapper { Zlib, Gzip };

/// One stream, for formats whose readers stop at the end of the first. A long one is made on all cores.
std::string deflateStream(std::string_view bytes, Wrapper wrapper);

/// A stream for each chunk, made on all cores.
std::vector<std::string> deflateEach(const std::vector<Run>& chunks, Wrapper wrapper);

/// Writes a gzip file. Each chunk is a member of its own, so that all cores can work.
void writeGzip(OutputFiles& files, const std::string& path, const std::vector<Run>& content);

} // namespace cv::oclreg::detail
