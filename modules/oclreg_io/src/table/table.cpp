#include "table.hpp"

#include "../file/input.hpp"
#include "../file/text.hpp"

#include <algorithm>

namespace cv::oclreg {

namespace detail {

namespace {

/// Reads cells as RFC 4180 has them, with white space allowed around each.
class Scanner {
public:
    Scanner(std::string_view text, char separator, int line) : rest_(text), separator_(separator), line_(line) {}

    bool done() const { return rest_.empty(); }
    /// A Markdown fence, as round a pasted table, counts too.
    bool atComment() const { return at('#') || rest_.rfind("```", 0) == 0; }
    /// The line on which a quote opened that was never closed, or 0.
    int openQuote() const { return openQuote_; }

    Table::Row row() {
        Table::Row row{line_, {}};
        do
            row.cells.push_back(cell());
        while (!done() && next() != '\n');
        return row;
    }

private:
    char next() {
        const char c = rest_.front();
        rest_.remove_prefix(1);
        line_ += c == '\n' ? 1 : 0;
        return c;
    }

    bool at(char c) const { return !done() && rest_.front() == c; }
    bool atSeparator() const { return at(separator_) || (separator_ == ' ' && at('\t')); }

    std::string cell() {
        while (at(' ') || (at('\t') && separator_ != '\t'))
            next();
        std::string text = at('"') ? quoted() : std::string();
        std::string plain;
        while (!done() && !at('\n') && !atSeparator())
            plain += next();
        return text.append(trim(plain));
    }

    std::string quoted() {
        openQuote_ = line_;
        std::string text;
        for (next(); !done(); text += next())
            if (at('"') && (next(), !at('"'))) {
                openQuote_ = 0;
                break;
            }
        return text;
    }

    std::string_view rest_;
    char separator_;
    int line_;
    int openQuote_ = 0;
};

std::string columnKey(std::string_view name) {
    name.remove_prefix(std::min(name.find_first_not_of("# "), name.size()));
    std::string key = lowerCase(trim(name.substr(0, name.find_first_of("(["))));
    std::replace_if(
        key.begin(), key.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
    return key;
}

bool hasColumns(const Table& table, const std::vector<String>& names) {
    return std::all_of(names.begin(), names.end(), [&](const String& name) { return table.find(name) >= 0; });
}

Table headerOf(std::string_view line, char separator) {
    if (separator == ' ' && line.rfind("# ", 0) == 0)
        line.remove_prefix(2);
    return {Scanner(separator == ' ' ? trim(line) : line, separator, 0).row().cells, {}, separator};
}

bool looksLikeFormula(const std::string& cell) {
    std::string number = cell;
    std::replace(number.begin(), number.end(), ',', '.');
    return cell.size() > 1 && cell.find_first_of("=+-@") == 0 && !toNumber(number);
}

/// As a comment or a byte order mark does.
bool startsOddly(const std::string& cell) {
    return cell.find_first_of("#`\xFE\xFF") == 0 || cell.rfind("\xEF\xBB\xBF", 0) == 0;
}

void appendRow(std::string& text, const std::vector<String>& cells) {
    for (const String& given : cells) {
        const std::string cell = looksLikeFormula(given) ? "'" + given : given;
        const bool quote = cell.find_first_of(",\"\n") != std::string::npos || trim(cell) != cell || startsOddly(cell);
        text += quote ? "\"" : "";
        for (const char c : cell)
            text.append(c == '"' ? 2 : 1, c);
        text += quote ? "\"," : ",";
    }
    text.back() = '\n';
}

} // namespace

std::vector<Table::Row> splitRows(std::string_view text, char separator, int line) {
    std::vector<Table::Row> rows;
    Scanner scanner(text, separator, line);
    while (!scanner.done()) {
        const bool comment = scanner.atComment();
        Table::Row row = scanner.row();
        while (!row.cells.empty() && row.cells.back().empty())
            row.cells.pop_back();
        // "#1,20,30" is a labelled point, and "# first scan, 2 mm" is not.
        const bool labelled = row.cells.size() > 2 && row.cells[0].size() > 1 && toNumber(row.cells[0].substr(1)) &&
                              row.cells[0].find('.') == std::string::npos;
        if (!row.cells.empty() && (!comment || labelled))
            rows.push_back(std::move(row));
    }
    if (scanner.openQuote() != 0)
        fail(format("the quote that opens on line %d is never closed", scanner.openQuote()));
    return rows;
}

void alignRows(Table& table) {
    for (Table::Row& row : table.rows) {
        if (row.cells.size() > table.columns.size())
            fail(format("line %d has %zu cells for %zu columns; where commas separate cells, numbers need a decimal "
                        "point and text with a comma needs quotes",
                        row.line, row.cells.size(), table.columns.size()));
        row.cells.resize(table.columns.size());
    }
}

std::optional<Table> parseTable(std::string_view text, const std::vector<String>& requiredColumns) {
    constexpr int longestPreamble = 100;
    std::optional<Table> found;
    std::string_view body;
    int bodyLine = 0;
    for (int line = 1; line <= longestPreamble && !text.empty() && (!found || found->separator == ' '); ++line) {
        const std::string_view first = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(first.size() + 1, text.size()));
        for (const char separator : separators) {
            Table table = headerOf(first, separator);
            if (!hasColumns(table, requiredColumns))
                continue;
            // Words in a title, as in "Points in x and y", only count if no real header follows.
            found = std::move(table);
            body = text;
            bodyLine = line + 1;
            break;
        }
    }
    if (!found)
        return found;
    found->rows = splitRows(body, found->separator, bodyLine);
    size_t used = 0;
    for (const Table::Row& row : found->rows)
        used = std::max(used, row.cells.size());
    while (found->columns.size() > used && found->columns.back().empty())
        found->columns.pop_back();
    alignRows(*found);
    return found;
}

std::string formatTable(const Table& table) {
    std::string text;
    appendRow(text, table.columns);
    for (const Table::Row& row : table.rows)
        appendRow(text, row.cells);
    return text;
}

} // namespace detail

int Table::find(const String& name) const {
    const auto matches = [key = detail::columnKey(name)](const String& c) { return detail::columnKey(c) == key; };
    const auto found = std::find_if(columns.begin(), columns.end(), matches);
    return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
}

Table readTable(const String& path, const std::vector<String>& requiredColumns) {
    return detail::namingFile(path, [&] {
        std::optional<Table> table = detail::parseTable(detail::readText(path), requiredColumns);
        if (table)
            return std::move(*table);
        std::string names;
        for (const String& name : requiredColumns)
            names += " " + name;
        detail::fail("no header line has the columns" + names);
    });
}

} // namespace cv::oclreg
