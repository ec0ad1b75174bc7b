#include "parameter_file.hpp"

#include "../file/text.hpp"
#include "typed_numbers.hpp"
#include "vocabulary.hpp"

#include <algorithm>
#include <sstream>

namespace cv::oclreg::detail {

namespace {

bool isComment(std::string_view text) {
    return text.empty() || text.substr(0, 2) == "//";
}

/// Words above the first setting, unless they look like a setting that has lost its parentheses.
bool isTitle(std::string_view line) {
    const std::string first(line.substr(0, line.find_first_of(" \t=")));
    return line[0] != '(' && line.find("\")") == std::string_view::npos &&
           (knownSpelling(first).empty() || line.find_first_of("\"0123456789") == std::string_view::npos);
}

/// The key and the values of `(Key value "a value")`, which a comment may follow.
Words splitSetting(std::string_view line) {
    if (line[0] != '(')
        fail("a setting is written (Key value ...), and a comment starts with //");
    Words words;
    for (line = trim(line.substr(1)); line.empty() || line[0] != ')'; line = trim(line)) {
        const bool quoted = !line.empty() && line[0] == '"';
        const size_t end = quoted ? line.find('"', 1) : line.find_first_of(" \t\")");
        if (isComment(line) || end == std::string_view::npos)
            fail(quoted ? "a quotation mark is missing" : "the closing parenthesis is missing");
        if (const std::string_view word = quoted ? line.substr(1, end - 1) : line.substr(0, end); !word.empty())
            words.emplace_back(word);
        line.remove_prefix(quoted ? end + 1 : end);
    }
    if (!isComment(trim(line.substr(1))))
        fail("a line holds one setting, but " + excerpt(line.substr(1)) + " follows it");
    if (words.size() < 2)
        fail("a setting needs a key and a value");
    return words;
}

} // namespace

ParameterFile::ParameterFile(const std::string& path) : path_(path) {
    if (endsWith(path, ".toml"))
        parseToml(readText(path));
    else
        parseText(readText(path));
    mendLetterCase();
    // A file has one of each of these components, so a key with its label only overrides the plain one.
    for (const std::string label : {"Registration0", "Transform0", "Optimizer0", "Resampler0", "ResampleInterpolator0"})
        for (const auto& [key, values] : std::map(entries_.upper_bound(label), entries_.lower_bound(label + '~')))
            entries_[key.substr(label.size())] = values;
}

void ParameterFile::mendLetterCase() {
    std::map<std::string, Words> mended;
    for (auto& [key, values] : entries_) {
        const std::string known = knownSpelling(key);
        for (std::string& value : values)
            if (value.size() <= 5 && (lowerCase(value) == "true" || lowerCase(value) == "false"))
                value = lowerCase(value);
        const bool rename = !known.empty() && !has(known) && mended.count(known) == 0;
        mended[rename ? known : key] = std::move(values);
    }
    entries_ = std::move(mended);
}

bool ParameterFile::recognises(const std::string& path, const std::string& text) {
    return endsWith(path, ".toml") || lowerCase(text).find("(transform") != std::string::npos;
}

void ParameterFile::parseText(const std::string& text) {
    std::istringstream lines(text);
    int number = 0;
    for (std::string line; std::getline(lines, line);)
        namingFile("line " + std::to_string(++number), [&] {
            if (isComment(trim(line)) || trim(line)[0] == '#' || (entries_.empty() && isTitle(trim(line))))
                return;
            const Words setting = splitSetting(trim(line));
            if (!entries_.emplace(setting[0], withoutSeparators({setting.begin() + 1, setting.end()})).second)
                fail(excerpt(setting[0]) + " is set twice");
        });
}

const Words& ParameterFile::words(const std::string& key) const {
    static const Words none;
    const auto found = entries_.find(key);
    return found == entries_.end() ? none : found->second;
}

template <>
std::optional<std::string> ParameterFile::at(const std::string& key, size_t index) const {
    const Words& list = words(key);
    return index < list.size() ? std::optional(list[index]) : std::nullopt;
}

template <>
std::optional<bool> ParameterFile::at(const std::string& key, size_t index) const {
    const std::optional<std::string> text = at<std::string>(key, index);
    if (text && *text != "true" && *text != "false")
        fail(key + " is true or false, not " + excerpt(*text));
    return text ? std::optional(*text == "true") : std::nullopt;
}

template <>
std::optional<double> ParameterFile::at(const std::string& key, size_t index) const {
    const std::optional<std::string> text = at<std::string>(key, index);
    const std::optional<double> number = text ? toNumber(*text) : std::nullopt;
    if (text && !number)
        fail(key + " takes finite numbers, not " + excerpt(*text));
    return number;
}

template <>
std::optional<int> ParameterFile::at(const std::string& key, size_t index) const {
    const std::optional<double> number = at<double>(key, index);
    if (number && (*number != std::floor(*number) || std::abs(*number) > INT_MAX))
        fail(key + " takes whole numbers of up to 31 bits, not " + toText(*number));
    return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::vector<double> ParameterFile::numbers(const std::string& key) const {
    std::vector<double> values(words(key).size());
    for (size_t k = 0; k < values.size(); ++k)
        values[k] = get(key, 0.0, k);
    return values;
}

std::vector<double> ParameterFile::numbers(const std::string& key, size_t count) const {
    std::vector<double> values = numbers(key);
    requireCount(values, count, key);
    return values;
}

Vec3d ParameterFile::vector(const std::string& key, int dims, Vec3d fallback) const {
    if (has(key))
        std::copy_n(numbers(key, dims).begin(), dims, fallback.val);
    return fallback;
}

std::string ParameterFile::required(const std::string& key) const {
    if (!has(key))
        fail("the key " + key + " is missing");
    return word(key);
}

void ParameterWriter::add(const std::string& key, const std::string& value) {
    text_ += toml_ ? key + " = " + value + "\n" : "(" + key + " " + value + ")\n";
}

void ParameterWriter::addWord(const std::string& key, const std::string& word) {
    // Neither the text format nor TOML's literal strings have escapes.
    const char quote = toml_ && word.find('\\') != std::string::npos ? '\'' : '"';
    if (word.find_first_of({quote, '\n', '\r'}) != std::string::npos)
        fail(key + " cannot hold " + excerpt(word) + ", which has a quotation mark or a line break");
    add(key, quote + word + quote);
}

void ParameterWriter::addFlag(const std::string& key, bool flag) {
    const std::string word = flag ? "true" : "false";
    add(key, toml_ ? word : '"' + word + '"');
}

void ParameterWriter::addNumbers(const std::string& key, const std::vector<double>& numbers) {
    std::string text = toText(numbers);
    if (toml_ && numbers.size() > 1) {
        std::replace(text.begin(), text.end(), ' ', ',');
        text = "[" + text + "]";
    }
    add(key, text);
}

} // namespace cv::oclreg::detail
