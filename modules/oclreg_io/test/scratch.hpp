// What the tests of files share.
#pragma once

#include "opencv2/oclreg_io.hpp"
#include "test_precomp.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace opencv_test {

namespace fs = std::filesystem;

/// A folder that lasts as long as one test.
class Scratch {
public:
    Scratch() : folder_(tempfile()) { fs::create_directory(folder_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { fs::remove_all(folder_); }

    std::string operator/(const std::string& name) const { return (folder_ / name).string(); }

    /// Returns the path.
    std::string write(const std::string& name, const std::string& bytes) const {
        std::ofstream(folder_ / name, std::ios::binary) << bytes;
        return *this / name;
    }

    std::string read(const std::string& name) const {
        std::ostringstream bytes;
        bytes << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
        return bytes.str();
    }

    int countFiles() const { return static_cast<int>(std::distance(fs::directory_iterator(folder_), {})); }

private:
    fs::path folder_;
};

/// Anisotropic and turned about two axes. A third size of 0 makes it 2D.
inline Geometry obliqueGrid(const Vec3i& size) {
    Geometry grid = size[2] == 0 ? Geometry(Size(size[0], size[1])) : Geometry(size);
    grid.direction = Matx33d(0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1);
    if (grid.dims == 3)
        grid.direction = grid.direction * Matx33d(1, 0, 0, 0, 0.96, -0.28, 0, 0.28, 0.96);
    for (int axis = 0; axis < grid.dims; ++axis) {
        grid.spacing[axis] = 0.75 + axis;
        grid.origin[axis] = 11.5 - 20 * axis;
    }
    return grid;
}

/// Any bit patterns, NaN among them.
inline Image randomImage(const Geometry& grid, PixelType type, int channels = 1,
                         const std::vector<FrameAxis>& frameAxes = {}) {
    Image image(grid, type, channels, frameAxes);
    const Mat pixels = image.mat(Access::Overwrite);
    RNG(7).fill(Mat(1, static_cast<int>(pixels.total() * pixels.elemSize()), CV_8U, pixels.data), RNG::UNIFORM, 0, 256);
    return image;
}

inline std::string bytesOf(const Image& image) {
    const Mat pixels = image.mat();
    return {pixels.ptr<char>(), pixels.total() * pixels.elemSize()};
}

/// The numbers in a cell of a table.
inline std::vector<double> numbersIn(const Table& table, const Table::Row& row, const char* column) {
    std::istringstream text(row.cells[table.find(column)]);
    return {std::istream_iterator<double>(text), std::istream_iterator<double>()};
}

} // namespace opencv_test
