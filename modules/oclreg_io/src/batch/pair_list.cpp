// The list of pairs, and the names of their folders.
#include "pair_list.hpp"

#include "../file/input.hpp"
#include "../file/text.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "opencv2/oclreg_io/tables.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cv::oclreg {
namespace {

namespace fs = std::filesystem;

/// Leaves room for a number within the 255 bytes of a file name.
constexpr size_t LONGEST_NAME = 200;

/// The file's stem and up to two folders, since cohorts often give each subject's files the same names.
std::string tailOf(const std::string& path) {
    std::vector<std::string> parts;
    for (const fs::path& part : fs::path(path.substr(0, path.size() - imageExtension(path).size())).relative_path())
        if (!part.empty() && part != "." && part != ".." && part != "~")
            parts.push_back(part.string());
    std::string tail;
    for (size_t k = parts.size() - std::min<size_t>(parts.size(), 3); k < parts.size(); ++k)
        tail += (tail.empty() ? "" : "_") + parts[k];
    return tail;
}

std::string nameFromPaths(const BatchPair& pair) {
    return tailOf(pair.moving) + "-to-" + tailOf(pair.fixed);
}

/// With no separator or control character, nothing that Windows shares refuse, and no start that a shell, an option
/// parser or a spreadsheet would act on.
std::string plainName(std::string name) {
    const auto isContinuation = [](char c) { return (static_cast<uchar>(c) & 0xC0) == 0x80; };
    size_t length = std::min(name.size(), LONGEST_NAME);
    while (length > 1 && isContinuation(name[length]))
        --length;
    name.resize(length);
    for (char& c : name)
        if (static_cast<uchar>(c) < ' ' || std::string_view("/\\:*?\"<>|\x7F").find(c) != std::string_view::npos)
            c = '_';
    if (name.find_first_of(".-+=@#~ ") == 0)
        name.front() = '_';
    if (name.back() == '.' || name.back() == ' ')
        name.back() = '_';
    return name;
}

/// In lower case, with letters and digits only, so that `Fixed Mask` and `fixedMask` are the same.
std::string squeezed(const std::string& column) {
    std::string key = detail::lowerCase(column.substr(0, column.find_first_of("([")));
    key.erase(std::remove_if(key.begin(), key.end(), [](uchar c) { return std::isalnum(c) == 0; }), key.end());
    return key;
}

/// A list that was typed on Windows, or as in a shell, names the same files.
std::string asPath(std::string cell, const fs::path& folder) {
    std::error_code ignored;
    if (cell.empty() || fs::exists(folder / cell, ignored))
        return cell;
    std::replace(cell.begin(), cell.end(), '\\', '/');
    if (const char* home = std::getenv("HOME"); home != nullptr && cell.rfind("~/", 0) == 0)
        cell.replace(0, 1, home);
    return cell;
}

} // namespace

std::vector<BatchPair> readPairs(const String& path) {
    const Table table = readTable(path, {"fixed", "moving"});
    const std::map<std::string, String BatchPair::*> members = {
        {"fixed", &BatchPair::fixed},         {"moving", &BatchPair::moving},
        {"name", &BatchPair::name},           {"transform", &BatchPair::transform},
        {"fixedmask", &BatchPair::fixedMask}, {"movingmask", &BatchPair::movingMask}};
    std::map<std::string, size_t> columns;
    for (size_t column = 0; column < table.columns.size(); ++column) {
        const std::string key = squeezed(table.columns[column]), quoted = detail::excerpt(table.columns[column]);
        if (members.count(key) != 0 && !columns.emplace(key, column).second)
            detail::fail(format("%s: it has the column %s twice", path.c_str(), quoted.c_str()));
        // A mask that was silently left out would give a plausible but wrong result.
        if (members.count(key) == 0 && key.find("mask") != std::string::npos)
            detail::fail(format("%s: the column %s is unknown; masks go in fixed_mask and moving_mask", path.c_str(),
                                quoted.c_str()));
    }

    const fs::path folder = fs::path(path).parent_path();
    std::vector<BatchPair> pairs;
    for (const Table::Row& row : table.rows) {
        BatchPair pair;
        for (const auto& [key, column] : columns)
            pair.*members.at(key) = row.cells[column];
        if (squeezed(pair.fixed) == "fixed" && squeezed(pair.moving) == "moving" &&
            imageExtension(pair.fixed).empty() && !fs::exists(folder / pair.fixed))
            continue; // The header again, as in lists that were joined.
        const std::initializer_list<String*> files = {&pair.fixed, &pair.moving, &pair.fixedMask, &pair.movingMask};
        for (String* file : files)
            *file = asPath(*file, folder);
        if (pair.name.empty())
            pair.name = nameFromPaths(pair);
        for (String* file : files)
            if (!file->empty())
                *file = (folder / *file).string();
        pairs.push_back(std::move(pair));
    }
    if (pairs.empty())
        detail::fail(path + ": it lists no pair");
    return pairs;
}

std::vector<BatchPair> detail::withFolderNames(std::vector<BatchPair> pairs) {
    std::set<std::string> taken = {summaryName};
    std::vector<BatchPair*> renamed;
    // A name that is fine as it stands is never given to another pair.
    for (BatchPair& pair : pairs) {
        const std::string wanted = pair.name.empty() ? nameFromPaths(pair) : pair.name;
        pair.name = plainName(wanted);
        if (pair.name != wanted || !taken.insert(lowerCase(pair.name)).second)
            renamed.push_back(&pair);
    }
    std::map<std::string, int> lastNumbers;
    for (BatchPair* pair : renamed) {
        const std::string base = pair->name;
        int& number = lastNumbers.try_emplace(lowerCase(base), 1).first->second;
        while (!taken.insert(lowerCase(pair->name)).second)
            pair->name = base + "-" + std::to_string(++number);
    }
    return pairs;
}

} // namespace cv::oclreg
