// Registers a head scan with a re-posed, deformed copy of itself, and prints the error before and after.
#include "opencv2/oclreg_io.hpp"

#include <cstdio>

using namespace cv;
using namespace cv::oclreg;

namespace {

/// A smooth random deformation of a few millimetres, then a turn, a change of size and a shift.
Transform makeDistortion(const Geometry& grid) {
    constexpr double nodeSpacing = 30, nodeDeviation = 4, scale = 1.05;
    Geometry nodes = grid;
    for (int axis = 0; axis < grid.dims; ++axis) {
        nodes.size[axis] = cvCeil(grid.size[axis] * grid.spacing[axis] / nodeSpacing) + 4;
        nodes.spacing[axis] = nodeSpacing;
    }
    nodes.origin += grid.center() - nodes.center();
    const Image coefficients(nodes, PixelType::Float32, grid.dims);
    RNG(1).fill(coefficients.mat(Access::Overwrite).reshape(1), RNG::NORMAL, 0, nodeDeviation);
    const Vec3d angles(0.15, -0.1, 0.25), shift(8, -6, 5);
    return Transform::compose(
        {Transform::bspline(coefficients), Transform::similarity(grid.dims, scale, angles, shift, grid.center())});
}

/// Random points of the head: where the image is brighter than its mean.
std::vector<Vec3d> pointsInside(const Image& image) {
    constexpr int tries = 20000;
    const Geometry& grid = image.geometry();
    Mat values;
    image.mat().convertTo(values, CV_32F);
    const double threshold = mean(values)[0];
    std::vector<Vec3d> points;
    RNG random(2);
    for (int i = 0; i < tries; ++i) {
        const int x = random.uniform(0, grid.size[0]), y = random.uniform(0, grid.size[1]),
                  z = random.uniform(0, grid.size[2]);
        if (values.at<float>(z, y, x) > threshold)
            points.emplace_back((grid.indexToWorld() * Vec4d(x, y, z, 1)).val);
    }
    return points;
}

/// The copy shows fixed(distortion(y)), so a perfect estimate followed by the distortion moves nothing.
double meanError(const Transform& estimate, const Transform& distortion, const std::vector<Vec3d>& points) {
    const std::vector<Vec3d> back = Transform::compose({estimate, distortion}).mapPoints(points);
    double sum = 0;
    for (size_t i = 0; i < points.size(); ++i)
        sum += norm(back[i] - points[i]);
    return sum / static_cast<double>(points.size());
}

int runDemo(const std::string& folder, const std::string& scan) {
    const Image fixed = readImage(scan);
    if (fixed.geometry().dims != 3 || fixed.channels() != 1 || fixed.frames() != 1)
        CV_Error(Error::StsBadArg, scan + ": the demonstration needs one grey volume");
    const Transform distortion = makeDistortion(fixed.geometry());
    const Image moving = resample(fixed, distortion, fixed.geometry());

    RegistrationOptions options;
    options.device = "auto";
    SaveOptions saving;
    saving.fixedPath = scan;
    prepareResultFolder(folder, options.transform, saving);
    std::printf("Registering %s with a re-posed, deformed copy\n", scan.c_str());
    std::fflush(stdout);
    const RegistrationResult result = registerImages(fixed, moving, options);
    saveResult(result, folder, saving);

    const std::vector<Vec3d> points = pointsInside(fixed);
    std::printf("Registered on %s in %.2f s. %s\n", result.device.c_str(), result.seconds, result.reason.c_str());
    std::printf("Mean error before: %.2f mm\n", meanError(Transform(), distortion, points));
    std::printf("Mean error after:  %.2f mm\n", meanError(result.transform, distortion, points));
    std::printf("Before and after: %s/overlay.png\n", folder.c_str());
    return result.verdict == Verdict::Success ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 3 || (argc > 1 && argv[1][0] == '-')) {
        std::fputs("usage: oclreg_demo [FOLDER [VOLUME]]\nBy default: oclreg-demo, and Colin27 from mricron-data\n",
                   stderr);
        return 2;
    }
    try {
        return runDemo(argc > 1 ? argv[1] : "oclreg-demo",
                       argc > 2 ? argv[2] : "/usr/share/mricron/templates/ch2.nii.gz");
    } catch (const Exception& error) {
        std::fprintf(stderr, "oclreg_demo: %s\n", error.err.c_str());
        return 1;
    }
}
