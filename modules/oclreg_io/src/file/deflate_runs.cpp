#include "deflate_runs.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace cv::oclreg::detail {

namespace {

/// Little-endian on any machine.
uint64_t wordAt(const char* bytes) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/// How many of the `most` bytes from `at` on equal those `distance` back.
int repeatedBytes(const char* at, int distance, int most) {
    int count = 0;
    for (; count + 8 <= most; count += 8)
        if (const uint64_t change = wordAt(at + count) ^ wordAt(at + count - distance); change != 0)
            return count + __builtin_ctzll(change) / 8;
    while (count < most && at[count] == at[count - distance])
        ++count;
    return count;
}

constexpr int span = 64;
constexpr size_t shortestMeanRun = 8; // In bytes. Below it, libdeflate is as fast.

/// A bit for each of `span` bytes that differs from the one `distance` back.
uint64_t changedBytes(const char* at, int distance) {
    uint64_t any = 0, bits = 0;
    for (int k = 0; k < span; k += 8)
        any |= wordAt(at + k) ^ wordAt(at + k - distance);
    for (int k = 0; any != 0 && k < span; k += 8) {
        // Set the top bit of each byte that is not zero, and let one product bring those eight bits together.
        constexpr uint64_t low = 0x7F7F7F7F7F7F7F7F, gather = 0x0002040810204081;
        const uint64_t change = wordAt(at + k) ^ wordAt(at + k - distance);
        bits |= ((((change & low) + low) | change) & ~low) * gather >> 56 << k;
    }
    return bits;
}

struct Edge {
    int at;
    int earlier; ///< The index of the last edge before it whose surroundings have the same hash.
};

/// The first is out of reach and ends every chain, and the last is the end of the bytes. Empty if there are too many.
std::vector<Edge> findEdges(std::string_view bytes, int valueSize) {
    constexpr int hashBits = 12;
    constexpr uint64_t goldenRatio = 0x9E3779B97F4A7C15;
    const int count = static_cast<int>(bytes.size()), half = std::min(valueSize, 4);
    std::vector<int> latest(1 << hashBits);
    std::vector<Edge> edges{{-DeflateBlock::farthestCopy, 0}};
    edges.reserve(bytes.size() / 32);
    int first = valueSize;
    for (; first + span + 8 <= count; first += span) {
        if (edges.size() > bytes.size() / shortestMeanRun)
            return {};
        for (uint64_t bits = changedBytes(&bytes[first], valueSize); bits != 0; bits &= bits - 1) {
            const int at = first + __builtin_ctzll(bits);
            const uint64_t around = wordAt(&bytes[at - half]) << (64 - 16 * half) >> (64 - 16 * half);
            int& slot = latest[around * goldenRatio >> (64 - hashBits)];
            edges.push_back({at, slot});
            slot = static_cast<int>(edges.size()) - 1;
        }
    }
    for (int at = first; at < count; ++at)
        if (bytes[at] != bytes[at - valueSize])
            edges.push_back({at, 0});
    edges.push_back({count, 0});
    return edges;
}

struct Copy {
    int length, distance;
};

/// The best of `repeat` and the copies of up to `most` bytes to `at` that lay an earlier edge over `edge`.
Copy bestCopy(std::string_view bytes, int at, int most, const std::vector<Edge>& edges, const Edge& edge, Copy repeat) {
    constexpr int tries = 6, distanceCost = 2; // In bytes of length. The distance of a repeat is nearly free.
    Copy best = repeat;
    int least = repeat.length + distanceCost;
    const char* const here = &bytes[at];
    const Edge* other = &edge;
    for (int k = 0; k < tries && least < most; ++k) {
        other = &edges[other->earlier];
        const int distance = edge.at - other->at;
        if (distance > std::min(at, DeflateBlock::farthestCopy))
            break;
        if (here[least] != here[least - distance] || here[0] != here[-distance])
            continue;
        if (const int length = repeatedBytes(here, distance, most); length > least) {
            best = {length, distance};
            least = length;
        }
    }
    return best;
}

} // namespace

int runValueSize(std::string_view bytes) {
    int best = 0;
    size_t fewest = 2 * bytes.size() / shortestMeanRun;
    for (const int size : {1, 2, 4, 8}) {
        size_t edges = 0;
        for (size_t at = size; at + span <= bytes.size() && edges < fewest; at += span)
            edges += __builtin_popcountll(changedBytes(&bytes[at], size));
        if (edges < fewest) {
            best = size;
            fewest = edges;
        }
    }
    return best;
}

std::string deflateRuns(std::string_view bytes, int valueSize, Ending ending) {
    const std::vector<Edge> edges = bytes.size() < INT_MAX / 2 ? findEdges(bytes, valueSize) : std::vector<Edge>();
    if (edges.empty())
        return {};
    const int count = static_cast<int>(bytes.size());
    DeflateBlock block;
    const Edge* next = &edges[1];
    for (int at = 0; at < count;) {
        while (next->at < at)
            ++next;
        const int most = std::min(count - at, DeflateBlock::longestCopy);
        const int run = at < valueSize ? 0 : std::min(next->at - at, most);
        const Edge* edge = next; // The first one with a whole value of the copy before it.
        while (edge->at < std::min(at + valueSize, count))
            ++edge;
        const Copy copy = bestCopy(bytes, at, most, edges, *edge, {run, valueSize});
        if (copy.length < DeflateBlock::shortestCopy) {
            block.addLiteral(bytes[at++]);
        } else {
            block.addCopy(copy.length, copy.distance);
            at += copy.length;
        }
    }
    return block.encode(ending);
}

} // namespace cv::oclreg::detail
