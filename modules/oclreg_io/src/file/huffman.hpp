#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cv::oclreg::detail {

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
    std::string encode() const;

private:
    struct Token {
        uint16_t value, distance; ///< A literal has no distance. The value of a copy is its length.
    };
    std::vector<Token> tokens_;
    std::vector<uint32_t> literalCounts_ = std::vector<uint32_t>(286), distanceCounts_ = std::vector<uint32_t>(30);
};

} // namespace cv::oclreg::detail
