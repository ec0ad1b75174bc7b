// The reading half of compression.hpp.
#include "compression.hpp"

#include <libdeflate.h>
#include <zlib.h>

namespace cv::oclreg::detail {

namespace {

constexpr size_t greatestRatio = 1032; // Deflate spends at least 2 bits on 258 bytes.

auto newDecompressor() {
    std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    CV_Assert(decompressor);
    return decompressor;
}

} // namespace

bool isGzip(std::string_view head) {
    return head.substr(0, 2) == "\x1F\x8B";
}

void requireInflatable(size_t compressedSize, size_t size) {
    if (size / greatestRatio > compressedSize)
        fail(format("the file is truncated: %zu compressed bytes cannot hold the %zu that its header needs",
                    compressedSize, size));
}

void inflateFile(const InputFile& file, size_t offset, uchar* destination, size_t size) {
    file.require(offset, 1);
    Bytes buffer(file.size() - offset);
    file.read(offset, buffer.size(), buffer.data());
    std::string_view rest(reinterpret_cast<const char*>(buffer.data()), buffer.size());

    const auto decompressor = newDecompressor();
    const auto decompress = isGzip(rest) ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
    for (size_t done = 0; done < size;) {
        if (rest.empty())
            fail(format("the file is truncated: it holds %zu of the %zu bytes that its header needs", done, size));
        size_t used = 0, made = 0;
        const libdeflate_result result =
            decompress(decompressor.get(), rest.data(), rest.size(), destination + done, size - done, &used, &made);
        if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
            fail("the compressed data is truncated, or longer than its header says");
        if (result != LIBDEFLATE_SUCCESS)
            fail("the compressed data is truncated or corrupt");
        rest.remove_prefix(used);
        done += made;
    }
}

bool inflateExactly(std::string_view stream, uchar* destination, size_t size) {
    return libdeflate_zlib_decompress(newDecompressor().get(), stream.data(), stream.size(), destination, size,
                                      nullptr) == LIBDEFLATE_SUCCESS;
}

std::string inflatedHead(const std::string& path, size_t count) {
    // libdeflate cannot stop part of the way, so this is zlib's job.
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file)
        failWithErrno("cannot be read");
    std::string head(count, '\0');
    const int size = gzread(file.get(), head.data(), static_cast<unsigned>(count));
    if (size < 0)
        fail("the compressed data is corrupt");
    head.resize(size);
    return head;
}

} // namespace cv::oclreg::detail
