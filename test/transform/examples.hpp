// Seeded grids and transforms for tests.
#pragma once

#include "test_precomp.hpp"

namespace opencv_test::examples {

inline Vec3d pointAt(const Geometry& grid, const Vec3d& index) {
    const Vec4d world = grid.indexToWorld() * Vec4d(index[0], index[1], index[2], 1);
    return {world[0], world[1], world[2]};
}

/// The world positions of all voxels, in the order of memory.
inline std::vector<Vec3d> voxelsOf(const Geometry& grid) {
    std::vector<Vec3d> points;
    for (int z = 0; z < grid.size[2]; ++z)
        for (int y = 0; y < grid.size[1]; ++y)
            for (int x = 0; x < grid.size[0]; ++x)
                points.push_back(pointAt(grid, Vec3d(x, y, z)));
    return points;
}

/// The middle of all grids and transforms here, far from the origin.
inline Vec3d middle(int dims) {
    return {4000, -700, dims == 3 ? 250.0 : 0.0};
}

inline Vec3d angles(int dims, double size) {
    return dims == 3 ? Vec3d(size, -0.6 * size, 0.8 * size) : Vec3d(0, 0, size);
}

/// Turned, with unequal spacings, and about `extent` millimetres across.
inline Geometry obliqueGrid(int dims, const Vec3i& size, double extent, double angle) {
    Geometry grid = dims == 2 ? Geometry(Size(size[0], size[1])) : Geometry(size);
    for (int axis = 0; axis < dims; ++axis)
        grid.spacing[axis] = extent / size[axis];
    grid.direction = Transform::euler(dims, angles(dims, angle)).matrix().get_minor<3, 3>(0, 0);
    grid.origin = middle(dims) - grid.center();
    return grid;
}

/// The values of an image as a table of doubles, with a row for each voxel.
inline Mat1d tableOf(const Image& image) {
    const Mat pixels = image.mat();
    Mat1d table;
    Mat(static_cast<int>(pixels.total()), pixels.channels(), pixels.depth(), pixels.data).convertTo(table, CV_64F);
    return table;
}

/// value(point, channel) at each voxel.
template <class Function>
Image imageOf(const Geometry& grid, PixelType type, int channels, Function value) {
    const std::vector<Vec3d> points = voxelsOf(grid);
    Mat1d table(static_cast<int>(points.size()), channels);
    for (int k = 0; k < table.rows * channels; ++k)
        table(k / channels, k % channels) = value(points[k / channels], k % channels);
    Image image(grid, type, channels);
    const int depth = storageDepth(type);
    table.convertTo(Mat(table.size(), depth, image.mat(Access::Overwrite).data), depth);
    return image;
}

inline Image noise(const Geometry& grid, PixelType type, int channels, double low, double high) {
    RNG random(grid.total());
    return imageOf(grid, type, channels, [&](const Vec3d&, int) { return random.uniform(low, high); });
}

inline std::vector<Vec3d> scatter(int dims, int count, double reach, uint64 seed) {
    RNG random(seed);
    std::vector<Vec3d> points(count, middle(dims));
    for (Vec3d& point : points)
        for (int axis = 0; axis < dims; ++axis)
            point[axis] += random.uniform(-reach, reach);
    return points;
}

inline Transform rigid(int dims) {
    return Transform::euler(dims, angles(dims, 0.2), Vec3d(1.3, -0.7, 0.4), middle(dims));
}

inline Transform homography() {
    const auto shift = [](double sign) {
        return Matx33d(1, 0, sign * middle(2)[0], 0, 1, sign * middle(2)[1], 0, 0, 1);
    };
    return Transform::homography(shift(1) * Matx33d(1.05, 0.1, 1, -0.08, 0.97, -2, 2e-3, -1e-3, 1) * shift(-1));
}

inline Transform spline(int dims, int order) {
    return Transform::bspline(noise(obliqueGrid(dims, {9, 8, 7}, 120, -0.1), PixelType::Float64, dims, -2, 2), order);
}

inline Transform field(int dims) {
    return Transform::field(noise(obliqueGrid(dims, {11, 12, 10}, 100, 0.4), PixelType::Float32, dims, -1, 1));
}

inline Transform thinPlate(int dims) {
    const std::vector<Vec3d> fixed = scatter(dims, 12, 30, 1), jitter = scatter(dims, 12, 1, 2);
    std::vector<Vec3d> moving = rigid(dims).mapPoints(fixed);
    for (size_t k = 0; k < moving.size(); ++k)
        moving[k] += jitter[k] - middle(dims);
    return Transform::thinPlate(dims, fixed, moving);
}

/// Every kind of step, with a sum inside a sum.
inline Transform mixture(int dims) {
    const Transform inner = Transform::compose({Transform::sum({spline(dims, 1), rigid(dims)}), field(dims)});
    return Transform::compose({Transform::sum({inner, spline(dims, 2), thinPlate(dims)}),
                               dims == 2 ? homography() : rigid(dims), spline(dims, 3)});
}

/// Smooth and free of folds within 25 mm of the middle.
inline std::vector<Transform> allTransforms(int dims) {
    return {rigid(dims),     dims == 2 ? homography() : Transform(),
            spline(dims, 1), spline(dims, 2),
            spline(dims, 3), field(dims),
            thinPlate(dims), mixture(dims)};
}

} // namespace opencv_test::examples
