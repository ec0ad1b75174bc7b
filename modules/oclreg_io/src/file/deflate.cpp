// The writing half of compression.hpp.
#include "compression.hpp"

#include "deflate_runs.hpp"

#include <cstring>
#include <libdeflate.h>
#include <zlib.h>

namespace cv::oclreg::detail {

namespace {

std::string deflateAtLevel(std::string_view bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    CV_Assert(compressor);
    Bytes buffer(libdeflate_deflate_compress_bound(compressor.get(), bytes.size()));
    const size_t size =
        libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(), buffer.data(), buffer.size());
    return {reinterpret_cast<const char*>(buffer.data()), size};
}

/// Opens the ending of a stream. libdeflate does not tell where blocks start and end, so zlib has to find out.
void leaveOpen(std::string& stream) {
    constexpr int unusedBits = 63, inLastBlock = 64, betweenBlocks = 128;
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
    stream += emptyStoredBlock;
}

constexpr size_t pieceBytes = 8192;

/// Pieces from scattered places in chunks all through the content.
std::string sampleOf(const std::vector<Run>& chunks) {
    constexpr size_t pieces = 32;
    constexpr double goldenRatio = 0.618034;
    std::string sample, scratch;
    for (size_t i = 0; i < chunks.size(); i += 1 + chunks.size() / pieces) {
        const std::string_view bytes = chunks[i].bytes(scratch);
        const double place = std::fmod(0.5 + static_cast<double>(sample.size()) / pieceBytes * goldenRatio, 1);
        const size_t room = bytes.size() - std::min(bytes.size(), pieceBytes);
        sample += bytes.substr(static_cast<size_t>(place * static_cast<double>(room)) & ~size_t{7}, pieceBytes);
    }
    return sample;
}

constexpr int fastLevel = 1;

struct Effort {
    int level = fastLevel;
    bool triesLiterals = false;
};

/// On scans, level 1 is twice as fast as level 6 and within 2% of its size. On masked images it may be 20% larger.
/// In noise, copies save little, and not looking for them is much faster again. One piece is too little to tell.
Effort chooseEffort(std::string_view sample) {
    constexpr int middling = 5, thorough = 6;
    constexpr double tolerance = 1.04, literalTolerance = 1.06;
    const auto size = [&](int level) { return static_cast<double>(deflateAtLevel(sample, level).size()); };
    const double best = size(thorough);
    const size_t literals = sample.size() > 2 * pieceBytes ? deflateLiterals(sample, Ending::Final).size() : 0;
    return {size(fastLevel) <= tolerance * best  ? fastLevel
            : size(middling) <= tolerance * best ? middling
                                                 : thorough,
            literals != 0 && static_cast<double>(literals) <= literalTolerance * best};
}

/// A sample can miss padding, and repeated rows or slices that are longer than its pieces. Three windows of deflate
/// hold a repeat wherever they start.
bool isNoise(std::string_view bytes) {
    constexpr size_t word = 8, probeBytes = size_t{3} * DeflateBlock::farthestCopy;
    size_t repeated = 0;
    for (size_t at = word; at + word <= bytes.size(); at += word)
        repeated += std::memcmp(&bytes[at], &bytes[at - word], word) == 0 ? word : 0;
    if (repeated > bytes.size() / 100)
        return false;
    const std::string_view probe = bytes.substr((bytes.size() - std::min(bytes.size(), probeBytes)) / 2, probeBytes);
    const size_t literals = deflateLiterals(probe, Ending::Final).size();
    return literals != 0 && literals <= deflateAtLevel(probe, fastLevel).size();
}

/// Makes raw deflate streams of the parts of one content, on any thread, in the way that suits a sample of it.
class Deflater {
public:
    explicit Deflater(const std::vector<Run>& chunks) : sample_(sampleOf(chunks)), valueSize_(runValueSize(sample_)) {}

    std::string operator()(std::string_view bytes, Ending ending) {
        if (std::string stream = valueSize_ > 0 ? deflateRuns(bytes, valueSize_, ending) : ""; !stream.empty())
            return stream;
        std::call_once(chosen_, [&] { effort_ = chooseEffort(sample_); });
        if (std::string stream = effort_.triesLiterals && isNoise(bytes) ? deflateLiterals(bytes, ending) : "";
            !stream.empty())
            return stream;
        std::string stream = deflateAtLevel(bytes, effort_.level);
        if (ending == Ending::Open)
            leaveOpen(stream);
        return stream;
    }

private:
    std::string sample_;
    int valueSize_;
    Effort effort_;
    std::once_flag chosen_;
};

bool isBlank(std::string_view bytes) {
    return bytes.size() == chunkBytes && bytes[0] == 0 && bytes.substr(1) == bytes.substr(0, chunkBytes - 1);
}

/// `finish(stream, bytes)` of each chunk's raw stream, on all cores. All but the last get `ending`. Background is
/// compressed only once.
template <typename Finish>
std::vector<std::string> deflateChunks(const std::vector<Run>& chunks, Ending ending, const Finish& finish) {
    Deflater deflater(chunks);
    std::vector<std::string> parts(chunks.size());
    std::once_flag once;
    std::string blank;
    parallel_for_(Range(0, static_cast<int>(chunks.size())), [&](const Range& range) {
        std::string scratch;
        for (size_t i = range.start; i < static_cast<size_t>(range.end); ++i) {
            const std::string_view bytes = chunks[i].bytes(scratch);
            const bool last = i + 1 == chunks.size(), shared = !last && isBlank(bytes);
            if (shared)
                std::call_once(once, [&] { blank = finish(deflater(bytes, ending), bytes); });
            parts[i] = shared ? blank : finish(deflater(bytes, last ? Ending::Final : ending), bytes);
        }
    });
    return parts;
}

void appendWord(std::string& bytes, size_t word, bool bigEndian) {
    for (int i = 0; i < 4; ++i)
        bytes += static_cast<char>(word >> 8 * (bigEndian ? 3 - i : i));
}

/// Puts a header and the sums of `bytes` round the `parts` of their raw stream.
std::string wrap(const std::vector<std::string_view>& parts, std::string_view bytes, Wrapper wrapper) {
    const bool gzip = wrapper == Wrapper::Gzip;
    std::string stream = gzip ? std::string("\x1F\x8B\x08\0\0\0\0\0\0\xFF", 10) : "\x78\x01";
    size_t size = stream.size() + 2 * sizeof(uint32_t);
    for (const std::string_view part : parts)
        size += part.size();
    stream.reserve(size);
    for (const std::string_view part : parts)
        stream += part;
    if (gzip)
        appendWord(stream, libdeflate_crc32(0, bytes.data(), bytes.size()), false);
    appendWord(stream, gzip ? bytes.size() : libdeflate_adler32(1, bytes.data(), bytes.size()), !gzip);
    return stream;
}

} // namespace

std::string deflateStream(std::string_view bytes, Wrapper wrapper) {
    const auto parts =
        deflateChunks(inChunks({bytes}), Ending::Open, [](std::string part, std::string_view) { return part; });
    return wrap({parts.begin(), parts.end()}, bytes, wrapper);
}

std::vector<std::string> deflateEach(const std::vector<Run>& chunks, Wrapper wrapper) {
    return deflateChunks(chunks, Ending::Final, [&](const std::string& stream, std::string_view bytes) {
        return wrap({stream}, bytes, wrapper);
    });
}

void writeGzip(OutputFiles& files, const std::string& path, const std::vector<Run>& content) {
    const std::vector<std::string> members = deflateEach(inChunks(content), Wrapper::Gzip);
    files.write(path, {members.begin(), members.end()});
}

} // namespace cv::oclreg::detail
