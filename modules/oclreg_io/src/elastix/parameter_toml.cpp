#include "../file/text.hpp"
#include "parameter_file.hpp"

#include <toml++/toml.h>

namespace cv::oclreg::detail {

void ParameterFile::parseToml(const std::string& text) {
    toml::table table;
    try {
        table = toml::parse(text);
    } catch (const toml::parse_error& error) {
        fail("line " + std::to_string(error.source().begin.line) + ": " + std::string(error.description()));
    }
    for (const auto& [name, value] : table) {
        const std::string key(name.str());
        const auto add = [&](const toml::node& node) {
            if (node.is_string())
                entries_[key].push_back(node.value_or(std::string()));
            else if (node.is_boolean())
                entries_[key].emplace_back(node.value_or(false) ? "true" : "false");
            else if (node.is_number())
                entries_[key].push_back(toText(node.value_or(0.0)));
            else
                fail(excerpt(key) + " must be a string, a number, a boolean or a list of them");
        };
        if (const toml::array* list = value.as_array())
            std::for_each(list->begin(), list->end(), add);
        else
            add(value);
    }
}

} // namespace cv::oclreg::detail
