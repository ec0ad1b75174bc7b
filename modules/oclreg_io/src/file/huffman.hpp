#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cv::oclreg::detail {

/// What ends a raw deflate stream. An open one lacks the "final" bit and is padded to a byte, so another can follow.
enum class Ending { Open, Final };

/// The padding is an empty stored block: a header of zero bits, zeros up to the next byte, and then these lengths.
constexpr int blockHeaderBits = 3;
constexpr std::string_view emptyStoredBlock("\0\0\xFF\xFF", 4);

/// A raw stream of one block, with no copies. It is empty if one value fills over half of `bytes`, as copies then gain.
std::string deflateLiterals(std::string_view bytes, Ending ending);

/// One block of a deflate stream, with Huffman codes of its own (RFC 1951, section 3.2.7).
class DeflateBlock {
public:
    static constexpr int shortestCopy = 3, longestCopy = 258, farthestCopy = 32768;

    void addLiteral(uint8_t byte) {
        tokens_.push_back({byte, 0});
        ++literalCounts_[byte];
    }
    /// Repeats `length` bytes from `distance` back.
    void addCopy(int length, int distance);
    /// A whole stream of just this block.
    std::string encode(Ending ending) const;

private:
    struct Token {
        uint16_t value, distance; ///< A literal has no distance. The value of a copy is its length.
    };
    std::vector<Token> tokens_;
    std::vector<uint32_t> literalCounts_ = std::vector<uint32_t>(286), distanceCounts_ = std::vector<uint32_t>(30);
};

} // namespace cv::oclreg::detail
