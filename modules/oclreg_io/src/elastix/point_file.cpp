#include "point_file.hpp"

#include "../file/input.hpp"
#include "../file/text.hpp"
#include "transform/homogeneous.hpp"

#include <sstream>

namespace cv::oclreg::detail {

namespace {

double nextNumber(std::istream& words, const char* what) {
    std::string word;
    if (!(words >> word))
        fail(std::string("the file ends before ") + what);
    return toNumbers(word, "the file")[0];
}

double nextCount(std::istream& words) {
    const double count = nextNumber(words, "the number of points");
    if (count < 0 || count != std::floor(count))
        fail("the number of points comes first, and is whole, but is " + toText(count));
    return count;
}

std::vector<Vec3d> nextPoints(std::istream& words, double count, int dims) {
    std::vector<Vec3d> points;
    while (static_cast<double>(points.size()) < count) {
        Vec3d& point = points.emplace_back();
        for (int axis = 0; axis < dims; ++axis)
            point[axis] = nextNumber(words, "the last of the points that it announces");
    }
    return points;
}

Vec3d roundedUp(const Vec3d& index) {
    return {std::floor(index[0] + 0.5), std::floor(index[1] + 0.5), std::floor(index[2] + 0.5)};
}

Vec3d nearestIndexOn(const Geometry& grid, const Vec3d& point) {
    return roundedUp(applyMatrix(grid.worldToIndex(), point));
}

std::string bracketed(const char* name, const Vec3d& vector, int dims, int decimals) {
    std::string text = std::string("\t; ") + name + " = [ ";
    for (int axis = 0; axis < dims; ++axis)
        text += withDecimals(vector[axis], decimals) + ' ';
    return text + "]";
}

} // namespace

ElastixPoints::ElastixPoints(const std::string& path, const Geometry& grid) : grid_(grid) {
    namingFile(path, [&] { endsWith(path, ".vtk") ? parseMesh(readText(path)) : parseList(readText(path)); });
}

void ElastixPoints::parseList(const std::string& text) {
    std::istringstream words(text);
    std::string kind = "index";
    if (std::isalpha((words >> std::ws).peek()) != 0)
        words >> kind;
    if (lowerCase(kind) != "index" && lowerCase(kind) != "point")
        fail("a point file starts with the word point or index, not " + excerpt(kind));
    points_ = nextPoints(words, nextCount(words), grid_.dims);
    if (lowerCase(kind) == "index")
        for (Vec3d& point : points_)
            point = grid_.origin + grid_.direction * grid_.spacing.mul(roundedUp(point));
}

void ElastixPoints::parseMesh(const std::string& text) {
    const size_t start = text.find("\nPOINTS");
    if (start == std::string::npos || text.substr(0, start).find("\nASCII") == std::string::npos)
        fail("a mesh must be a legacy VTK file in ASCII, with POINTS");
    std::istringstream words(text.substr(start) + "\n");
    std::string word;
    const double count = nextCount(words >> word);
    points_ = nextPoints(words >> word, count, 3);
    before_ = text.substr(0, start) + "\nPOINTS " + toText(count) + " double";
    std::getline(words, after_, '\0');
}

std::string ElastixPoints::report(const Transform& transform, const Geometry& moving) const {
    const std::vector<Vec3d> mapped = transform.mapPoints(points_);
    const int dims = grid_.dims;
    std::string text = before_;
    for (size_t k = 0; k < mapped.size(); ++k) {
        if (isMesh()) {
            text += "\n" + toText({mapped[k][0], mapped[k][1], mapped[k][2]});
            continue;
        }
        text += "Point\t" + std::to_string(k) + bracketed("InputIndex", nearestIndexOn(grid_, points_[k]), dims, 0) +
                bracketed("InputPoint", points_[k], dims, 6) +
                bracketed("OutputIndexFixed", nearestIndexOn(grid_, mapped[k]), dims, 0) +
                bracketed("OutputPoint", mapped[k], dims, 6) +
                bracketed("Deformation", mapped[k] - points_[k], dims, 6);
        text +=
            (moving.dims == 0 ? "" : bracketed("OutputIndexMoving", nearestIndexOn(moving, mapped[k]), dims, 0)) + "\n";
    }
    return text + after_;
}

} // namespace cv::oclreg::detail
