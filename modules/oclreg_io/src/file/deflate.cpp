// The writing half of compression.hpp.
#include "compression.hpp"

#include <libdeflate.h>
#include <zlib.h>

namespace cv::oclreg::detail {

namespace {

template <typename Compress>
std::string deflateWith(Compress compress, std::string_view bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    CV_Assert(compressor);
    Bytes buffer(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()));
    const size_t size = compress(compressor.get(), bytes.data(), bytes.size(), buffer.data(), buffer.size());
    return {reinterpret_cast<const char*>(buffer.data()), size};
}

/// On scans, level 1 is twice as fast as level 6 and within 2% of its size. On labels and masked images it is 20 to 70%
/// larger and hardly faster. A sample of every chunk tells which kind this is.
int chooseLevel(const std::vector<Run>& chunks) {
    constexpr int fast = 1, middling = 5, thorough = 6;
    constexpr size_t pieces = 32, pieceBytes = 8192;
    constexpr double tolerance = 1.04, goldenRatio = 0.618034;
    std::string sample, scratch;
    for (size_t i = 0; i < chunks.size(); i += 1 + chunks.size() / pieces) {
        const std::string_view bytes = chunks[i].bytes(scratch);
        const double place = std::fmod(0.5 + static_cast<double>(sample.size()) / pieceBytes * goldenRatio, 1);
        const size_t room = bytes.size() - std::min(bytes.size(), pieceBytes);
        sample += bytes.substr(static_cast<size_t>(place * static_cast<double>(room)) & ~size_t{7}, pieceBytes);
    }
    const auto size = [&](int level) {
        return static_cast<double>(deflateWith(libdeflate_deflate_compress, sample, level).size());
    };
    const double enough = tolerance * size(thorough);
    return size(fast) <= enough ? fast : size(middling) <= enough ? middling : thorough;
}

bool isBlank(std::string_view bytes) {
    return bytes.size() == chunkBytes && bytes[0] == 0 && bytes.substr(1) == bytes.substr(0, chunkBytes - 1);
}

/// `compress(bytes, level, isLast)` for each chunk, on all cores. Background is compressed only once.
template <typename Compress>
std::vector<std::string> deflateChunks(const std::vector<Run>& chunks, const Compress& compress) {
    const int level = chooseLevel(chunks);
    std::vector<std::string> parts(chunks.size());
    std::once_flag once;
    std::string blank;
    parallel_for_(Range(0, static_cast<int>(chunks.size())), [&](const Range& range) {
        std::string scratch;
        for (size_t i = range.start; i < static_cast<size_t>(range.end); ++i) {
            const std::string_view bytes = chunks[i].bytes(scratch);
            const bool last = i + 1 == chunks.size(), shared = !last && isBlank(bytes);
            if (shared)
                std::call_once(once, [&] { blank = compress(bytes, level, false); });
            parts[i] = shared ? blank : compress(bytes, level, last);
        }
    });
    return parts;
}

/// Lets a raw deflate stream be followed by another: its last block loses the "final" bit, and an empty stored block
/// pads it to a whole byte. libdeflate does not tell where blocks start and end, so zlib has to find out.
void leaveOpen(std::string& stream) {
    constexpr int unusedBits = 63, inLastBlock = 64, betweenBlocks = 128, blockHeaderBits = 3;
    z_stream state{};
    CV_Assert(inflateInit2(&state, -MAX_WBITS) == Z_OK);
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&state, inflateEnd);
    state.next_in = reinterpret_cast<Bytef*>(stream.data());
    state.avail_in = static_cast<uInt>(stream.size());
    Bytes discarded(chunkBytes);
    size_t blockStart = 0;
    while ((state.data_type & (inLastBlock | betweenBlocks)) != (inLastBlock | betweenBlocks)) {
        if ((state.data_type & betweenBlocks) != 0)
            blockStart = 8 * state.total_in - (state.data_type & unusedBits);
        state.next_out = discarded.data();
        state.avail_out = chunkBytes;
        CV_Assert(inflate(&state, Z_BLOCK) == Z_OK);
    }
    stream[blockStart / 8] = static_cast<char>(stream[blockStart / 8] & ~(1 << blockStart % 8));
    if ((state.data_type & unusedBits) < blockHeaderBits)
        stream += '\0';
    stream.append("\0\0\xFF\xFF", 4);
}

void appendWord(std::string& bytes, size_t word, bool bigEndian) {
    for (int i = 0; i < 4; ++i)
        bytes += static_cast<char>(word >> 8 * (bigEndian ? 3 - i : i));
}

} // namespace

std::string deflateStream(std::string_view bytes, Wrapper wrapper) {
    constexpr size_t worthSharing = 8 * chunkBytes; // Joining the parts costs over half as much as compressing them.
    const bool gzip = wrapper == Wrapper::Gzip;
    const std::vector<Run> chunks = inChunks({bytes});
    if (bytes.size() < worthSharing)
        return deflateWith(gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress, bytes, chooseLevel(chunks));

    const auto parts = deflateChunks(chunks, [](std::string_view chunk, int level, bool last) {
        std::string part = deflateWith(libdeflate_deflate_compress, chunk, level);
        if (!last)
            leaveOpen(part);
        return part;
    });
    std::string stream = gzip ? std::string("\x1F\x8B\x08\0\0\0\0\0\0\xFF", 10) : "\x78\x01";
    stream.reserve(libdeflate_gzip_compress_bound(nullptr, bytes.size()));
    for (const std::string& part : parts)
        stream += part;
    if (gzip)
        appendWord(stream, libdeflate_crc32(0, bytes.data(), bytes.size()), false);
    appendWord(stream, gzip ? bytes.size() : libdeflate_adler32(1, bytes.data(), bytes.size()), !gzip);
    return stream;
}

std::vector<std::string> deflateEach(const std::vector<Run>& chunks, Wrapper wrapper) {
    return deflateChunks(chunks, [&](std::string_view chunk, int level, bool) {
        return deflateWith(wrapper == Wrapper::Gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress, chunk,
                           level);
    });
}

void writeGzip(OutputFiles& files, const std::string& path, const std::vector<Run>& content) {
    const std::vector<std::string> members = deflateEach(inChunks(content), Wrapper::Gzip);
    files.write(path, {members.begin(), members.end()});
}

} // namespace cv::oclreg::detail
