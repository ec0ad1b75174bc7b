#include "typed_numbers.hpp"

#include "../file/input.hpp"
#include "../file/text.hpp"

#include <algorithm>
#include <sstream>

namespace cv::oclreg::detail {

namespace {

std::vector<std::string> splitAt(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
        if (!part.empty())
            parts.push_back(part);
    return parts;
}

/// What a number with commas stands for. Among other values, it is one value.
std::vector<std::string> readCommas(const std::string& word, bool alone) {
    std::vector<std::string> parts = splitAt(word, ',');
    if (parts.size() < 2)
        return parts;
    const bool fraction = parts[0] == "0" || parts[0] == "-0", points = word.find('.') != std::string::npos;
    const bool thousands = !fraction && parts[0].find('.') == std::string::npos &&
                           std::all_of(parts.begin() + 1, parts.end(), [](const std::string& part) {
                               return part.substr(0, part.find('.')).size() == 3;
                           });
    if (!thousands && (points || (alone && parts.size() > 2)))
        return parts;
    if (!thousands && parts.size() == 2 && (fraction || !alone))
        return {parts[0] + '.' + parts[1]};
    fail("a comma in " + excerpt(word) +
         " may mark decimals, thousands or the next value: write decimals with a point, and put spaces between values");
}

} // namespace

std::vector<std::string> withoutSeparators(std::vector<std::string> words) {
    const auto isNumeric = [](const std::string& word) {
        return word.find_first_not_of("0123456789+-.eE,;") == std::string::npos;
    };
    const auto hasSeparator = [&](const std::string& word) {
        return word.find_first_of(",;") != std::string::npos && isNumeric(word);
    };
    if (std::none_of(words.begin(), words.end(), hasSeparator))
        return words;
    std::vector<std::string> pieces, values;
    for (const std::string& word : words)
        for (const std::string& piece : isNumeric(word) ? splitAt(word, ';') : std::vector{word})
            pieces.push_back(piece);
    for (const std::string& piece : pieces)
        for (const std::string& value : isNumeric(piece) ? readCommas(piece, pieces.size() == 1) : std::vector{piece})
            values.push_back(value);
    if (values.empty())
        fail("a setting needs a value");
    return values;
}

} // namespace cv::oclreg::detail
