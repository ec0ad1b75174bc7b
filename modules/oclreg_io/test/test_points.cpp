#include "scratch.hpp"

namespace opencv_test {
namespace {

PointList pointsIn(const std::string& text) {
    const Scratch scratch;
    return readPoints(scratch.write("points.csv", text));
}

TEST(PointFiles, ReadAsPeopleSaveThem) {
    const std::vector<Vec3d> expected{{1.5, -2, 30}, {4, 5.25, 6}};
    for (const char* text : {
             "x,y,z\n1.5,-2,30\n4,5.25,6\n",
             "\xEF\xBB\xBFX;Y;Z\r\n1,5;-2;30\r\n;;\r\n4;5,25;6",
             "Points in x and y\r\rx (mm)\ty (mm)\tz (mm)\r1.5\t-2\t3e1\r4\t5.25\t+6\r",
             "sep=,\n\"z\",\"name\",\"y\",\"x\",,\n30,\"a, \"\"b\"\"\nc\",-2,\"1,5\",,\n6,,\"5,25\",4,,\n",
             "# x y z\n  1.5  \u22122 30 \n# a remark\n4 5.25 6\n\n",
             "1.5, -2, 30\n4, 5.25, 6\n",
             "id,x,y,z\n#1,1.5,-2,30\n#2,4,5.25,6\n",
             "```csv\nx,y,z\n1.5,-2,30\n4,5.25,6\n```\n",
         }) {
        SCOPED_TRACE(text);
        const PointList list = pointsIn(text);
        EXPECT_EQ(list.dims, 3);
        EXPECT_EQ(list.points, expected);
    }
    const PointList utf16 = pointsIn(std::string("\xFF\xFEx\0\t\0y\0\n\0007\0\t\0008\0", 16));
    EXPECT_EQ(utf16.dims, 2);
    EXPECT_EQ(utf16.points, std::vector<Vec3d>(1, Vec3d(7, 8, 0)));
}

TEST(PointFiles, DoubtsAndFaultsAreNamed) {
    EXPECT_CV_ERROR(pointsIn("x,y\n1,2\n3,n/a\n"), "line 3: y is 'n/a'");
    EXPECT_CV_ERROR(pointsIn("x,y,z\n1,2\n"), "line 2: z is ''");
    EXPECT_CV_ERROR(pointsIn("x,y\n1,5,2,5\n"), "4 cells for 2 columns");
    EXPECT_CV_ERROR(pointsIn("x\ty\n1,234\t2\n"), "thousands");
    EXPECT_CV_ERROR(pointsIn("x,y,x\n1,2,3\n"), "two columns named x");
    EXPECT_CV_ERROR(pointsIn("x,y,name\n1,2,\"a\n3,4,b\n"), "line 2 is never closed");
    EXPECT_CV_ERROR(pointsIn("row,column\n1,2\n"), "x,y[,z]");
}

TEST(PointFiles, OtherColumnsPassThroughAsText) {
    const Scratch scratch;
    PointList list = pointsIn("name;X;Y;note\n\"apex, \"\"left\"\"\";1;2;=1+1\nbase;3;4;-7\n");
    list.points[0][0] = 0.1;
    writePoints(scratch / "out.csv", list);
    EXPECT_EQ(scratch.read("out.csv"), "name,x,y,note\n\"apex, \"\"left\"\"\",0.1,2,'=1+1\nbase,3,4,-7\n");
}

TEST(PointFiles, TextThatLooksLikeAMarkOrACommentIsReadBack) {
    const Scratch scratch;
    for (const std::string text : {"\xFF\xFE", "\xEF\xBB\xBF", "```", "# a"}) {
        const std::string row = "\"" + text + "\",";
        writePoints(scratch / "out.csv", pointsIn(std::string(row).append("x,y\n").append(row).append("1,2\n")));
        const PointList back = readPoints(scratch / "out.csv");
        EXPECT_EQ(back.table.columns[0], text);
        EXPECT_EQ(back.points, (std::vector<Vec3d>{{1, 2, 0}}));
    }
}

} // namespace
} // namespace opencv_test
