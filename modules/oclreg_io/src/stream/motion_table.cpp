#include "opencv2/oclreg_io/streams.hpp"

#include "../file/output.hpp"
#include "../file/text.hpp"
#include "../table/table.hpp"

namespace cv::oclreg {
namespace {

std::string toSixPlaces(double value) {
    return detail::toText(std::round(value * 1e6) / 1e6 + 0.0); // Adding 0 turns -0 into 0.
}

/// The names of the columns, each with its cell.
std::vector<std::pair<String, String>> cellsOf(const String& number, const FrameMotion& motion) {
    const int dims = motion.transform.dims();
    std::vector<std::pair<String, String>> cells = {{"frame", number}, {"status", nameOf(motion.status)}};
    for (int axis = 0; axis < dims; ++axis)
        cells.emplace_back(format("shift_%c", "xyz"[axis]), toSixPlaces(motion.translation[axis]));
    for (int axis = dims == 2 ? 2 : 0; axis < 3; ++axis)
        cells.emplace_back(format("degrees_%c", "xyz"[axis]), toSixPlaces(motion.angles[axis] * 180 / CV_PI));
    cells.emplace_back("step", toSixPlaces(motion.step));
    cells.emplace_back("match", toSixPlaces(motion.match));

    const Matx44d matrix = motion.transform.matrix();
    const int rows = motion.transform.kind() == Transform::Kind::Homography ? dims + 1 : dims;
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column <= dims; ++column)
            cells.emplace_back(format("m%d%d", row + 1, column + 1),
                               detail::toText(matrix(row < dims ? row : 3, column < dims ? column : 3)));
    return cells;
}

} // namespace

void writeMotionTable(const String& path, const std::vector<FrameMotion>& frames, const std::vector<String>& numbers) {
    if (frames.empty() || (!numbers.empty() && numbers.size() != frames.size()))
        detail::fail(path + ": a motion table needs at least one frame, and a number for each or for none");
    Table table;
    for (size_t k = 0; k < frames.size(); ++k) {
        Table::Row& row = table.rows.emplace_back();
        for (const auto& [column, cell] : cellsOf(numbers.empty() ? std::to_string(k) : numbers[k], frames[k])) {
            if (k == 0)
                table.columns.push_back(column);
            row.cells.push_back(cell);
        }
        if (row.cells.size() != table.columns.size())
            detail::fail(path + ": the frames have transforms of different kinds");
    }
    detail::writeFile(path, detail::formatTable(table));
}

} // namespace cv::oclreg
