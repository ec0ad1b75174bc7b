#ifndef OPENCV_OCLREG_IO_TABLES_HPP
#define OPENCV_OCLREG_IO_TABLES_HPP

#include <opencv2/core.hpp>
#include <vector>

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief The text of a CSV file. */
struct CV_EXPORTS Table {
    /** @brief One record, which may span several lines of the file. */
    struct Row {
        int line = 0;              //!< Where it starts in the file, from 1.
        std::vector<String> cells; //!< One for each column.
    };

    std::vector<String> columns; //!< The names in the header.
    std::vector<Row> rows;       //!< In the file's order.
    char separator = ',';        //!< What the file had between cells.

    /** @brief The index of a column, or -1. Letter case and a unit in brackets, as in `X (mm)`, do not count. */
    int find(const String& name) const;
};

/** @brief Reads a table whose header is the first line that has all @p requiredColumns.

Cells may be separated by commas, semicolons, tabs, bars or spaces. Empty rows and `#` comments are skipped.
*/
CV_EXPORTS Table readTable(const String& path, const std::vector<String>& requiredColumns);

/** @brief Points in world coordinates, with the other columns of their file. */
struct CV_EXPORTS_W_SIMPLE PointList {
    CV_WRAP PointList() = default;

    CV_PROP_RW int dims = 3;              //!< 2 or 3.
    CV_PROP_RW std::vector<Vec3d> points; //!< In 2D the third coordinate is 0.
    Table table;                          //!< Empty, or one row for each point.
};

/** @brief Reads the columns `x,y[,z]` of a table, or a file of two or three numbers a line. */
CV_EXPORTS_W PointList readPoints(const String& path);

/** @brief Writes comma-separated points. The other columns of their table pass through. */
CV_EXPORTS_W void writePoints(const String& path, const PointList& list);

//! @}

} // namespace cv::oclreg

#endif
