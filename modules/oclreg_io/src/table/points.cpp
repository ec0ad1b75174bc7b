#include "../file/output.hpp"
#include "../file/text.hpp"
#include "table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cv::oclreg {

namespace detail {

namespace {

const std::array<String, 3> axisNames{"x", "y", "z"};

std::optional<double> toCoordinate(std::string text) {
    if (text.rfind("\xE2\x88\x92", 0) == 0) // The typographic minus.
        text.replace(0, 3, "-");
    std::replace(text.begin(), text.end(), ',', '.');
    return toNumber(text);
}

/// A file of nothing but two or three numbers a line.
Table parseBareNumbers(std::string_view text) {
    for (const char separator : separators) {
        Table table{{}, splitRows(text, separator), separator};
        const std::vector<String> first = table.rows.empty() ? std::vector<String>() : table.rows[0].cells;
        if ((first.size() == 2 || first.size() == 3) && std::all_of(first.begin(), first.end(), toCoordinate)) {
            table.columns.assign(axisNames.begin(), axisNames.begin() + first.size());
            alignRows(table);
            return table;
        }
    }
    fail("it has no header line with the columns x,y[,z], and does not start with two or three numbers");
}

/// Watches the coordinates for a comma that may group thousands and not mark decimals.
class CommaCheck {
public:
    void see(const std::string& cell, int line) {
        sawPoint_ = sawPoint_ || cell.find('.') != std::string::npos;
        const size_t comma = cell.find(',');
        if (comma == std::string::npos)
            return;
        const size_t digit = cell.find_first_of("0123456789");
        if (cell.size() - comma != 4 || comma <= digit || comma - digit > 3 || cell[digit] == '0')
            sawDecimalComma_ = true;
        else if (doubtful_.empty())
            doubtful_ = format("line %d: %s", line, excerpt(cell).c_str());
    }

    void conclude(char separator) const {
        // Spreadsheets separate by semicolons exactly where the comma marks decimals.
        if (!doubtful_.empty() && (sawPoint_ || (!sawDecimalComma_ && separator != ';')))
            fail(doubtful_ + " may have a decimal comma or a thousands separator: write it with a decimal point only");
    }

private:
    bool sawPoint_ = false, sawDecimalComma_ = false;
    std::string doubtful_;
};

void checkColumns(const Table& table, int dims) {
    for (int axis = 0; axis < dims; ++axis) {
        const int column = table.find(axisNames[axis]);
        if (Table{{table.columns.begin() + column + 1, table.columns.end()}, {}}.find(axisNames[axis]) >= 0)
            fail("it has two columns named " + axisNames[axis]);
    }
}

PointList parsePoints(const std::string& text) {
    std::optional<Table> headed = parseTable(text, {"x", "y"});
    PointList list;
    list.table = headed ? std::move(*headed) : parseBareNumbers(text);
    list.dims = list.table.find("z") >= 0 ? 3 : 2;
    checkColumns(list.table, list.dims);
    list.points.resize(list.table.rows.size());
    CommaCheck commas;
    for (int axis = 0; axis < list.dims; ++axis) {
        const int column = list.table.find(axisNames[axis]);
        for (size_t i = 0; i < list.points.size(); ++i) {
            const Table::Row& row = list.table.rows[i];
            const std::optional<double> value = toCoordinate(row.cells[column]);
            if (!value)
                fail(format("line %d: %s is %s, which is not a finite number", row.line, axisNames[axis].c_str(),
                            excerpt(row.cells[column]).c_str()));
            commas.see(row.cells[column], row.line);
            list.points[i][axis] = *value;
        }
    }
    commas.conclude(list.table.separator);
    return list;
}

} // namespace

} // namespace detail

PointList readPoints(const String& path) {
    return detail::namingFile(path, [&] { return detail::parsePoints(detail::readText(path)); });
}

void writePoints(const String& path, const PointList& list) {
    if (list.dims != 2 && list.dims != 3)
        CV_Error_(Error::StsBadArg, ("points have 2 or 3 dimensions, not %d", list.dims));
    Table table = list.table;
    if (!table.rows.empty() && table.rows.size() != list.points.size())
        CV_Error_(Error::StsBadArg, ("%zu points cannot fill %zu rows", list.points.size(), table.rows.size()));
    table.rows.resize(list.points.size());
    for (int axis = 0; axis < list.dims; ++axis) {
        if (table.find(detail::axisNames[axis]) < 0)
            table.columns.emplace_back(detail::axisNames[axis]);
        const int column = table.find(detail::axisNames[axis]);
        table.columns[column] = detail::axisNames[axis];
        for (size_t i = 0; i < list.points.size(); ++i) {
            table.rows[i].cells.resize(table.columns.size());
            table.rows[i].cells[column] = detail::toText(list.points[i][axis]);
        }
    }
    detail::writeFile(path, detail::formatTable(table));
}

} // namespace cv::oclreg
