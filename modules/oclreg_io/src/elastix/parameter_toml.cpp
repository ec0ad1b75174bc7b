#include "../file/text.hpp"
#include "parameter_file.hpp"

// toml++ asserts things that a bad file makes untrue, and under NDEBUG lets the compiler assume them.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <charconv>

namespace cv::oclreg::detail {

namespace {

/// toml++ 3.3 runs into undefined behaviour on a letter such as µ outside a string, so it gets only ASCII.
std::string percentEncoded(const std::string& text) {
    std::string ascii;
    for (const unsigned char c : text)
        c > '~' || c == '%' ? ascii += format("%%%02X", c) : ascii += static_cast<char>(c);
    return ascii;
}

std::string percentDecoded(std::string_view ascii) {
    std::string text;
    for (const char *at = ascii.data(), *end = at + ascii.size(); at != end;) {
        unsigned char c = *at++;
        if (c == '%' && end - at >= 2)
            at = std::from_chars(at, at + 2, c, 16).ptr;
        text += static_cast<char>(c);
    }
    return text;
}

} // namespace

void ParameterFile::parseToml(const std::string& text) {
    toml::table table;
    try {
        table = toml::parse(percentEncoded(text));
    } catch (const toml::parse_error& error) {
        fail("line " + std::to_string(error.source().begin.line) + ": " + std::string(error.description()));
    }
    for (const auto& [name, value] : table) {
        const std::string key = percentDecoded(name.str());
        const auto add = [&](const toml::node& node) {
            if (node.is_string())
                entries_[key].push_back(percentDecoded(node.value_or(std::string())));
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
