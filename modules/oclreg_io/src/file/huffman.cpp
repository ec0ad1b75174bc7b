#include "huffman.hpp"

#include "input.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace cv::oclreg::detail {

namespace {

constexpr int endOfBlock = 256;

/// A symbol, and the plain bits that follow its code.
struct Symbol {
    int index, extraBits, extra;
};

/// Lengths and distances fall into ranges that double in width after every 2^`steps` symbols.
Symbol rangeOf(int value, int steps) {
    const int bits = 31 - __builtin_clz(value | 1 << steps) - steps;
    return {(bits << steps) + (value >> bits), bits, value & ((1 << bits) - 1)};
}

Symbol lengthSymbol(int length) {
    Symbol symbol =
        length == DeflateBlock::longestCopy ? Symbol{28, 0, 0} : rangeOf(length - DeflateBlock::shortestCopy, 2);
    symbol.index += endOfBlock + 1;
    return symbol;
}

Symbol distanceSymbol(int distance) {
    return rangeOf(distance - 1, 1);
}

/// The depths of the leaves of Huffman's tree. Sorted leaves and the nodes made of them are two ascending queues.
std::vector<int> leafDepths(std::vector<uint32_t> weights) {
    const size_t leaves = weights.size();
    std::vector<size_t> parents(2 * leaves - 1);
    for (size_t leaf = 0, node = leaves; weights.size() < parents.size();) {
        uint32_t sum = 0;
        for (int k = 0; k < 2; ++k) {
            const size_t child =
                leaf < leaves && (node == weights.size() || weights[leaf] <= weights[node]) ? leaf++ : node++;
            parents[child] = weights.size();
            sum += weights[child];
        }
        weights.push_back(sum);
    }
    std::vector<int> depths(parents.size());
    for (size_t k = depths.size() - 1; k-- > 0;)
        depths[k] = depths[parents[k]] + 1;
    depths.resize(leaves);
    return depths;
}

/// A canonical code, with its words reversed as the stream has them.
struct HuffmanCode {
    HuffmanCode(const std::vector<uint32_t>& counts, int longest) : lengths(counts.size()), words(counts.size()) {
        // Some readers want two words in every code.
        const bool few = std::count(counts.begin(), counts.end(), 0) + 2 > static_cast<ptrdiff_t>(counts.size());
        std::vector<std::pair<uint32_t, size_t>> used;
        for (size_t symbol = 0; symbol < counts.size(); ++symbol)
            if (counts[symbol] > 0 || (few && symbol < 2))
                used.emplace_back(counts[symbol], symbol);
        std::sort(used.begin(), used.end());
        std::vector<int> depths{longest + 1};
        for (uint32_t least = 1; *std::max_element(depths.begin(), depths.end()) > longest; least *= 2) {
            std::vector<uint32_t> weights(used.size()); // Raising the least weights flattens the tree.
            std::transform(used.begin(), used.end(), weights.begin(),
                           [&](auto& u) { return std::max(u.first, least); });
            depths = leafDepths(weights);
        }
        std::array<uint32_t, 17> next{};
        for (size_t k = 0; k < used.size(); ++k) {
            lengths[used[k].second] = depths[k];
            next[depths[k] + 1] += 2;
        }
        for (size_t length = 1; length < next.size(); ++length)
            next[length] += 2 * next[length - 1];
        for (size_t symbol = 0; symbol < counts.size(); ++symbol)
            for (uint32_t word = next[lengths[symbol]]++, bit = 0; bit < lengths[symbol]; ++bit)
                words[symbol] = words[symbol] << 1 | (word >> bit & 1);
    }

    std::vector<uint32_t> lengths, words;
};

class BitWriter {
public:
    explicit BitWriter(char* to) : to_(to) {}

    /// At most 56 bits.
    void put(uint64_t bits, unsigned count) {
        pending_ |= bits << count_;
        count_ += count;
        for (unsigned k = 0; k < 8; ++k) // One store, of which the next call repeats the unfinished part.
            to_[k] = static_cast<char>(pending_ >> 8 * k);
        to_ += count_ / 8;
        pending_ >>= count_ / 8 * 8;
        count_ %= 8;
    }
    void put(const HuffmanCode& code, const Symbol& symbol) {
        const uint32_t length = code.lengths[symbol.index];
        put(code.words[symbol.index] | symbol.extra << length, length + symbol.extraBits);
    }
    char* end() const { return to_ + (count_ > 0 ? 1 : 0); }

private:
    char* to_;
    uint64_t pending_ = 0;
    unsigned count_ = 0;
};

/// The lengths of both codes are sent in a third code, which has symbols for runs of zeros.
void putCodes(BitWriter& writer, const HuffmanCode& literals, const HuffmanCode& distances) {
    constexpr std::array order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    constexpr ptrdiff_t mostZeros = 138;
    std::vector<uint32_t> lengths = literals.lengths, counts(order.size());
    lengths.insert(lengths.end(), distances.lengths.begin(), distances.lengths.end());
    std::vector<Symbol> symbols;
    for (auto at = lengths.begin(); at != lengths.end();) {
        const auto last = at + std::min(mostZeros, lengths.end() - at);
        const auto zeros = static_cast<int>(std::find_if(at, last, [](uint32_t n) { return n != 0; }) - at);
        symbols.push_back(zeros >= 11  ? Symbol{18, 7, zeros - 11}
                          : zeros >= 3 ? Symbol{17, 3, zeros - 3}
                                       : Symbol{static_cast<int>(*at), 0, 0});
        ++counts[symbols.back().index];
        at += zeros >= 3 ? zeros : 1;
    }
    const HuffmanCode code(counts, 7);
    writer.put(literals.lengths.size() - 257, 5);
    writer.put(distances.lengths.size() - 1, 5);
    writer.put(order.size() - 4, 4);
    for (const int symbol : order)
        writer.put(code.lengths[symbol], 3);
    for (const Symbol& symbol : symbols)
        writer.put(code, symbol);
}

/// A stream of one block. `putSymbols(writer, literals, distances)` writes at most `mostBytes`.
template <typename PutSymbols>
std::string encodeBlock(std::vector<uint32_t> literalCounts, const std::vector<uint32_t>& distanceCounts,
                        size_t mostBytes, Ending ending, const PutSymbols& putSymbols) {
    constexpr int longestWord = 15, withOwnCodes = 0b100;
    constexpr size_t mostHeaderBytes = 512;
    literalCounts[endOfBlock] = 1;
    const HuffmanCode literals(literalCounts, longestWord), distances(distanceCounts, longestWord);

    const Bytes stream(mostHeaderBytes + mostBytes);
    BitWriter writer(reinterpret_cast<char*>(stream.data()));
    writer.put(withOwnCodes | (ending == Ending::Final ? 1 : 0), blockHeaderBits);
    putCodes(writer, literals, distances);
    putSymbols(writer, literals, distances);
    writer.put(literals, {endOfBlock, 0, 0});
    if (ending == Ending::Open)
        writer.put(0, blockHeaderBits);
    return std::string(reinterpret_cast<char*>(stream.data()), writer.end())
        .append(ending == Ending::Open ? emptyStoredBlock : "");
}

} // namespace

void DeflateBlock::addCopy(int length, int distance) {
    tokens_.push_back({static_cast<uint16_t>(length), static_cast<uint16_t>(distance)});
    ++literalCounts_[lengthSymbol(length).index];
    ++distanceCounts_[distanceSymbol(distance).index];
}

std::string DeflateBlock::encode(Ending ending) const {
    constexpr size_t mostTokenBytes = 6;
    return encodeBlock(literalCounts_, distanceCounts_, mostTokenBytes * tokens_.size(), ending,
                       [&](BitWriter& writer, const HuffmanCode& literals, const HuffmanCode& distances) {
                           for (const Token& token : tokens_) {
                               if (token.distance == 0) {
                                   writer.put(literals, {token.value, 0, 0});
                               } else {
                                   writer.put(literals, lengthSymbol(token.value));
                                   writer.put(distances, distanceSymbol(token.distance));
                               }
                           }
                       });
}

std::string deflateLiterals(std::string_view bytes, Ending ending) {
    std::vector<uint32_t> counts(endOfBlock + 1);
    for (const char byte : bytes)
        ++counts[static_cast<uint8_t>(byte)];
    if (*std::max_element(counts.begin(), counts.end()) > bytes.size() / 2)
        return {};
    return encodeBlock(counts, {0, 0}, 2 * bytes.size(), ending,
                       [&](BitWriter& writer, const HuffmanCode& literals, const HuffmanCode&) {
                           constexpr size_t together = 3;
                           const uint32_t *words = literals.words.data(), *lengths = literals.lengths.data();
                           size_t at = 0;
                           for (; at + together <= bytes.size(); at += together) {
                               uint64_t bits = 0;
                               unsigned count = 0;
                               for (size_t k = 0; k < together; ++k) {
                                   const auto byte = static_cast<uint8_t>(bytes[at + k]);
                                   bits |= uint64_t{words[byte]} << count;
                                   count += lengths[byte];
                               }
                               writer.put(bits, count);
                           }
                           for (const char byte : bytes.substr(at))
                               writer.put(literals, {static_cast<uint8_t>(byte), 0, 0});
                       });
}

} // namespace cv::oclreg::detail
