// Which of elastix's components, keys and dimensions exist here.
#pragma once

#include "log.hpp"
#include "parameter_file.hpp"

namespace cv::oclreg::detail {

template <class T>
using Choices = std::vector<std::pair<const char*, T>>;

/// What `word`, a value of `key`, stands for. An error names it, and the alternatives.
template <class T>
T chooseByName(const std::string& key, const std::string& word, const Choices<T>& choices) {
    std::string names;
    for (const auto& [name, value] : choices) {
        if (word == name)
            return value;
        names += (names.empty() ? "" : ", ") + std::string(name);
    }
    fail(key + " \"" + word + "\" is not supported. There are: " + names);
}

/// The key that `key` is in any letter case, or nothing.
std::string knownSpelling(const std::string& key);

/// Throws on a setting that would change the result but is not supported.
void refuseMissingFeatures(const ParameterFile& file);

/// Throws unless the image is one frame, of the dimension that `key` may state.
void checkDimension(const ParameterFile& file, const std::string& key, const Image& image);
/// 2 or 3, as either dimension key states it; or 0.
int statedDimension(const ParameterFile& file);

/// Warns of each key that elastix does not know, or that has no effect here.
void warnOfKeys(const ParameterFile& file, ElastixLog& log);

} // namespace cv::oclreg::detail
