// elastix's parameter and TransformParameters files: keys with lists of words, as text or TOML.
#pragma once

#include "../file/input.hpp"

#include <map>
#include <optional>
#include <vector>

namespace cv::oclreg::detail {

using Words = std::vector<std::string>;

class ParameterFile {
public:
    /// Errors here and in the other members do not name the file.
    explicit ParameterFile(const std::string& path);
    /// Whether the file's name or text is that of a parameter file.
    static bool recognises(const std::string& path, const std::string& text);

    const std::string& path() const { return path_; }
    const std::map<std::string, Words>& entries() const { return entries_; }
    bool has(const std::string& key) const { return entries_.count(key) != 0; }
    /// Empty for a missing key.
    const Words& words(const std::string& key) const;
    std::vector<double> numbers(const std::string& key) const;
    /// Throws unless there are exactly `count`.
    std::vector<double> numbers(const std::string& key, size_t count) const;
    /// Exactly `dims` numbers, in place of the first of `fallback`.
    Vec3d vector(const std::string& key, int dims, Vec3d fallback = {}) const;

    /// The value at `index`, for std::string, bool, int and double.
    template <class T>
    std::optional<T> at(const std::string& key, size_t index) const;
    /// A list that is too short gives its first value.
    template <class T>
    T get(const std::string& key, const T& fallback, size_t index = 0) const {
        return at<T>(key, index < words(key).size() ? index : 0).value_or(fallback);
    }
    std::string word(const std::string& key, const std::string& fallback = {}, size_t index = 0) const {
        return get(key, fallback, index);
    }
    /// Throws if the key is missing.
    std::string required(const std::string& key) const;

private:
    void parseText(const std::string& text);
    void parseToml(const std::string& text);
    /// Of the keys, and of true and false.
    void mendLetterCase();

    std::string path_;
    std::map<std::string, Words> entries_;
};

template <>
std::optional<std::string> ParameterFile::at(const std::string& key, size_t index) const;
template <>
std::optional<bool> ParameterFile::at(const std::string& key, size_t index) const;
template <>
std::optional<int> ParameterFile::at(const std::string& key, size_t index) const;
template <>
std::optional<double> ParameterFile::at(const std::string& key, size_t index) const;

/// Builds the text of such a file.
class ParameterWriter {
public:
    explicit ParameterWriter(bool toml) : toml_(toml) {}

    void addWord(const std::string& key, const std::string& word);
    void addFlag(const std::string& key, bool flag);
    void addNumbers(const std::string& key, const std::vector<double>& numbers);
    void addNumber(const std::string& key, double number) { addNumbers(key, {number}); }
    const std::string& text() const { return text_; }

private:
    void add(const std::string& key, const std::string& value);

    bool toml_;
    std::string text_;
};

} // namespace cv::oclreg::detail
