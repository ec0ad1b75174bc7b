// Counts how many random rigid poses registration recovers. Every third moving image is cut to half.
#include "choices.hpp"

#include <opencv2/core/quaternion.hpp>
#include <opencv2/oclreg.hpp>
#include <opencv2/oclreg_io.hpp>

namespace {

using namespace cv;
using namespace cv::oclreg;

/// Uniform over all rotations: a unit quaternion with a normal distribution's direction.
Matx33d randomRotation(RNG& random) {
    return Quatd(random.gaussian(1), random.gaussian(1), random.gaussian(1), random.gaussian(1)).toRotMat3x3();
}

/// An upright cube around `centre` with the voxels of `like`, or the half of it on one side.
Geometry gridAround(const Vec3d& centre, const Geometry& like, bool halved, RNG& random) {
    Geometry grid = like;
    grid.direction = Matx33d::eye();
    const double side = norm(Vec3d(like.size).mul(like.spacing), NORM_INF);
    for (int axis = 0; axis < 3; ++axis)
        grid.size[axis] = cvCeil(side / grid.spacing[axis]);
    grid.origin += centre - grid.center();
    if (halved) {
        const int axis = random.uniform(0, 3);
        grid.size[axis] /= 2;
        grid.origin[axis] += random.uniform(0, 2) * grid.size[axis] * grid.spacing[axis];
    }
    return grid;
}

} // namespace

int main(int argc, char** argv) try {
    std::array<std::string, 4> paths;
    RegistrationOptions options;
    int count = 100, seed = 1;
    double tolerance = 1;
    CLI::App command("Registers a 3D pair under random rigid poses, and counts the results within a tolerance");
    command.add_option("files", paths, "Fixed image, moving image, fixed landmarks, moving landmarks")->required();
    app::addDeviceOptions(command, options.device);
    command.add_option("--count", count, "Poses to try");
    command.add_option("--seed", seed, "Of the poses");
    command.add_option("--tolerance", tolerance, "The greatest mean landmark error that counts, in millimetres");
    CLI11_PARSE(command, argc, argv);

    const Image fixed = readImage(paths[0]), moving = readImage(paths[1]);
    const std::vector<Vec3d> from = readPoints(paths[2]).points, to = readPoints(paths[3]).points;
    CV_Assert(fixed.geometry().dims == 3 && from.size() == to.size());
    const Vec3d centre(mean(to).val);
    ResampleOptions resampling;
    resampling.device = options.device;
    options.transform = TransformKind::Rigid;
    RNG random(seed);
    int recovered = 0;
    for (int trial = 0; trial < count; ++trial) {
        Vec3d shift;
        random.fill(shift, RNG::UNIFORM, -300, 300);
        const Transform pose = Transform::affine(3, randomRotation(random), shift, centre);
        const Geometry grid = gridAround(centre + shift, moving.geometry(), trial % 3 == 2, random);
        const RegistrationResult result =
            registerImages(fixed, resample(moving, pose.inverse(), grid, resampling), options);
        double error = 0;
        for (size_t k = 0; k < from.size(); ++k)
            error += norm(result.transform.map(from[k]) - pose.map(to[k])) / static_cast<double>(from.size());
        if (error <= tolerance)
            ++recovered;
        else
            std::printf("pose %d: %.2f mm, %s\n", trial, error, nameOf(result.verdict).c_str());
    }
    std::printf("%d of %d within %g mm\n", recovered, count, tolerance);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
