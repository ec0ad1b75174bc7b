// Scenes in closed form, so that a moving image can be drawn under any known mapping with no resampling.
#pragma once

#include "test_precomp.hpp"

namespace opencv_test {

using Mapping = std::function<Vec3d(const Vec3d&)>;

/// An ellipsoid about 100 units across at the origin, filled with blobs of several sizes. It has no symmetry.
class Phantom {
public:
    explicit Phantom(int dims, int seed = 1) : dims_(dims) {
        RNG random(seed);
        for (int k = 0; k < 90; ++k) {
            // One draw a statement, since compilers evaluate arguments in different orders.
            const double z = dims == 3 ? random.uniform(-30.0, 30.0) : 0;
            const double y = random.uniform(-36.0, 36.0);
            const Vec3d centre(random.uniform(-42.0, 42.0), y, z);
            const double radius =
                (k < 10 ? random.uniform(14.0, 24.0) : random.uniform(4.0, 9.0)) * (dims == 3 ? 1.4 : 1);
            blobs_.push_back({centre, 1 / (radius * radius), random.uniform(0.2, 0.5) * (k % 2 == 0 ? 1 : -1)});
        }
    }

    double operator()(const Vec3d& point) const {
        const double inside = std::min((1 - cv::norm(point.mul({1 / 52.0, 1 / 44.0, 1 / 38.0}))) * 12, 1.0);
        if (inside <= 0)
            return 0;
        double value = 1;
        for (const Blob& blob : blobs_) {
            const double bump = std::max(1 - (point - blob.centre).dot(point - blob.centre) * blob.inverseSquare, 0.0);
            value += blob.height * bump * bump;
        }
        return value * inside * inside * (3 - 2 * inside);
    }

    /// image(y) = phantom(toScene(y)). Registration should find the inverse of `toScene`.
    Image draw(
        const Geometry& grid, const Mapping& toScene = [](const Vec3d& y) { return y; }) const;

    /// The mean distance from toScene(found(x)) to x, over points well inside the ellipsoid.
    double error(const Transform& found, const Mapping& toScene, const Vec3d& reach = {28, 24, 20}) const {
        constexpr int count = 200;
        RNG random(7);
        double sum = 0;
        for (int k = 0; k < count; ++k) {
            Vec3d x;
            for (int axis = 0; axis < dims_; ++axis)
                x[axis] = random.uniform(-1.0, 1.0) * reach[axis];
            sum += cv::norm(toScene(found.map(x)) - x);
        }
        return sum / count;
    }

private:
    struct Blob {
        Vec3d centre;
        double inverseSquare, height;
    };
    int dims_;
    std::vector<Blob> blobs_;
};

inline Image drawFunction(const Geometry& grid, const std::function<double(const Vec3d&)>& function) {
    Image image(grid, PixelType::Float32);
    auto* values = image.mat(Access::Overwrite).ptr<float>();
    const Matx44d toWorld = grid.indexToWorld();
    for (int z = 0; z < grid.size[2]; ++z)
        for (int y = 0; y < grid.size[1]; ++y)
            for (int x = 0; x < grid.size[0]; ++x)
                *values++ = static_cast<float>(function(Vec3d((toWorld * Vec4d(x, y, z, 1)).val)));
    return image;
}

inline Image Phantom::draw(const Geometry& grid, const Mapping& toScene) const {
    return drawFunction(grid, [&](const Vec3d& y) { return (*this)(toScene(y)); });
}

inline Geometry gridAround(const Vec3d& centre, Geometry grid, const Vec3d& spacing) {
    for (int axis = 0; axis < grid.dims; ++axis)
        grid.spacing[axis] = spacing[axis];
    grid.origin += centre - grid.center();
    return grid;
}

/// Holds the phantom with some room, in voxels of 1 unit in 2D and 2.5 in 3D.
inline Geometry sceneGrid(int dims, const Vec3d& centre = {}) {
    return dims == 2 ? gridAround(centre, Geometry(Size(133, 121)), Vec3d::all(1))
                     : gridAround(centre, Geometry(Vec3i(51, 47, 43)), Vec3d::all(2.5));
}

inline Mapping mappingOf(const Transform& transform) {
    return [transform](const Vec3d& y) { return transform.map(y); };
}

/// A shift, and sine waves 3 units high.
inline Mapping sineWarp(int dims) {
    return [dims](const Vec3d& y) {
        return y + Vec3d(4 + 3 * std::sin(y[1] / 14), -3 + 3 * std::sin(y[0] / 16),
                         dims == 3 ? 2 + 3 * std::sin(y[0] / 18) : 0);
    };
}

/// Runs on each device, and checks that OpenCL did the work exactly when it was asked for.
class RegistrationTest : public testing::TestWithParam<std::string> {
protected:
    RegistrationOptions optionsFor(TransformKind kind) const {
        RegistrationOptions options;
        options.transform = kind;
        options.device = GetParam();
        return options;
    }

    static RegistrationResult run(const Image& fixed, const Image& moving, const RegistrationOptions& options) {
        const size_t before = launchCount();
        RegistrationResult result = registerImages(fixed, moving, options);
        EXPECT_EQ(launchCount() > before, options.device != "cpu");
        return result;
    }

    static Transform succeed(const Image& fixed, const Image& moving, const RegistrationOptions& options) {
        const RegistrationResult result = run(fixed, moving, options);
        EXPECT_EQ(result.verdict, Verdict::Success) << result.reason;
        EXPECT_GT(result.minJacobian, 0);
        EXPECT_EQ(result.foldedVoxels, 0);
        return result.transform;
    }
};

} // namespace opencv_test
