// Time, memory and error of one job at a size and at a tenth of its voxels, from host memory to host memory.
//     bench_sizes DEVICE resample|affine|bspline|deformable WIDTHxHEIGHT[xDEPTH] [BUDGET_IN_MIB]
#include "context/launcher.hpp"

#include <cmath>
#include <cstdio>
#include <opencv2/oclreg.hpp>

namespace {

using namespace cv;
using namespace cv::oclreg;

struct Request {
    std::string device, job;
    size_t budget;
};

/// A grid over the unit square or cube, with `share` of the voxels of `size`.
Geometry unitGrid(int dims, const Vec3i& size, double share = 1) {
    Geometry grid;
    grid.dims = dims;
    for (int axis = 0; axis < dims; ++axis) {
        grid.size[axis] = cvRound(size[axis] * std::pow(share, 1.0 / dims));
        grid.spacing[axis] = 1.0 / grid.size[axis];
        grid.origin[axis] = grid.spacing[axis] / 2;
    }
    return grid;
}

Image drawn(const Image& scene, const Transform& transform, const Geometry& grid, PixelType type,
            const String& device) {
    ResampleOptions options;
    options.border = BORDER_REFLECT;
    options.pixelType = type;
    options.device = device;
    Image image = resample(scene, transform, grid, options);
    image.mat(Access::ReadWrite); // Leaves it on the host alone.
    return image;
}

/// Noise at every scale down to a few voxels of `grid`, around 128.
Image sceneFor(const Geometry& grid) {
    const int side = std::min(grid.size[0] / 2, grid.dims == 2 ? 4096 : 256);
    const Geometry fine = unitGrid(grid.dims, Vec3i::all(side));
    Image scene(fine, PixelType::Float32);
    Mat sum = scene.mat(Access::Overwrite).setTo(128);
    for (int cells = side; cells >= 4; cells /= 2) {
        const Image octave(unitGrid(grid.dims, Vec3i::all(cells)), PixelType::Float32);
        randu(octave.mat(Access::Overwrite), -30, 30);
        sum += drawn(octave, Transform(), fine, PixelType::Float32, "cpu").mat();
    }
    return scene;
}

/// A turn of 3 degrees and a shift; for a deformation, after waves of a hundredth of the image.
Transform motion(int dims, bool deforms) {
    const double c = std::cos(0.05), s = std::sin(0.05);
    Transform linear =
        Transform::affine(dims, {c, -s, 0, 0.04, s, c, 0, -0.03, 0, 0, 1, dims == 3 ? 0.01 : 0, 0, 0, 0, 1});
    if (!deforms)
        return linear;
    Geometry nodes = unitGrid(dims, Vec3i::all(10));
    for (int axis = 0; axis < dims; ++axis) {
        nodes.spacing[axis] = 0.2;
        nodes.origin[axis] = -0.4;
    }
    const Image vectors(nodes, PixelType::Float32, dims);
    randu(vectors.mat(Access::Overwrite), Scalar::all(-0.02), Scalar::all(0.02));
    return Transform::compose({Transform::bspline(vectors), linear});
}

/// The mean of `error` at random voxels away from the edges, but in any slice if `allSlices`.
double meanOver(const Geometry& grid, bool allSlices, const std::function<double(const Vec3i&, const Vec3d&)>& error) {
    constexpr int count = 1000;
    double sum = 0;
    for (int k = 0; k < count; ++k) {
        Vec3i voxel;
        for (int axis = 0; axis < grid.dims; ++axis)
            voxel[axis] = cvFloor(theRNG().uniform(0.15, 0.85) * grid.size[axis]);
        if (allSlices)
            voxel[grid.dims - 1] = k * (grid.size[grid.dims - 1] - 1) / (count - 1);
        sum += error(voxel, grid.origin + grid.spacing.mul(Vec3d(voxel)));
    }
    return sum / count;
}

/// Prints the second of two calls, so that no kernel is compiled in it.
void measure(const Request& request, const Geometry& grid, const std::function<void()>& call) {
    TickMeter timer;
    for (int pass = 0; pass < 2; ++pass) {
        oclreg::detail::resetPeakDeviceBytes();
        timer.reset();
        timer.start();
        call();
        timer.stop();
    }
    const auto voxels = static_cast<double>(grid.total());
    std::printf("%s,%dx%dx%d,%.3f,%.3f,%.1f,", request.job.c_str(), grid.size[0], grid.size[1], grid.size[2],
                timer.getTimeSec(), timer.getTimeSec() * 1e9 / voxels,
                static_cast<double>(oclreg::detail::peakDeviceBytes()) / voxels);
}

/// The error is in grey values, against the same voxel resampled alone on the CPU.
void benchResampling(const Request& request, const Geometry& grid) {
    const Image src = drawn(sceneFor(grid), Transform(), grid, PixelType::UInt8, request.device);
    const Transform transform = motion(grid.dims, false);
    ResampleOptions options;
    options.device = request.device;
    options.memoryBudget = request.budget;
    Mat result;
    measure(request, grid, [&] {
        result.release();
        result = resample(src, transform, grid, options).mat();
        src.mat(Access::ReadWrite);
    });
    std::printf("%.4f,0\n", meanOver(grid, true, [&](const Vec3i& voxel, const Vec3d& point) {
                    Geometry single = grid;
                    single.size = Vec3i::all(1);
                    single.origin = point;
                    const size_t row = static_cast<size_t>(voxel[2]) * grid.size[1] + voxel[1];
                    return std::abs(result.data[row * grid.size[0] + voxel[0]] -
                                    *resample(src, transform, single).mat().data);
                }));
}

/// The error is in voxels.
void benchRegistration(const Request& request, const Geometry& grid, TransformKind kind) {
    const Image scene = sceneFor(grid);
    const Transform truth = motion(grid.dims, kind >= TransformKind::BSpline);
    const Image fixed = drawn(scene, truth, grid, PixelType::UInt8, request.device),
                moving = drawn(scene, Transform(), grid, PixelType::UInt8, request.device);
    scene.mat(Access::ReadWrite);
    RegistrationOptions options;
    options.transform = kind;
    options.device = request.device;
    options.memoryBudget = request.budget;
    RegistrationResult result;
    measure(request, grid, [&] {
        result = {};
        fixed.mat(Access::ReadWrite);
        moving.mat(Access::ReadWrite);
        result = registerImages(fixed, moving, options);
    });
    const double error = meanOver(grid, false, [&](const Vec3i&, const Vec3d& point) {
        return norm(result.transform.map(point) - truth.map(point)) / grid.spacing[0];
    });
    std::printf("%.4f,%d\n", error, result.skippedLevels);
}

void bench(const Request& request, const Geometry& grid) {
    if (request.job == "resample")
        return benchResampling(request, grid);
    for (const TransformKind kind : {TransformKind::Affine, TransformKind::BSpline, TransformKind::Deformable})
        if (request.job == nameOf(kind))
            return benchRegistration(request, grid, kind);
    CV_Error(Error::StsBadArg, "there is no job " + request.job);
}

} // namespace

int main(int argc, char** argv) try {
    Vec3i size;
    const int dims = argc < 4 ? 0 : std::sscanf(argv[3], "%dx%dx%d", &size[0], &size[1], &size[2]);
    if (dims < 2)
        CV_Error_(Error::StsBadArg, ("usage: %s DEVICE JOB WIDTHxHEIGHT[xDEPTH] [BUDGET_IN_MIB]", argv[0]));
    const Request request{argv[1], argv[2], argc > 4 ? static_cast<size_t>(std::stoull(argv[4])) << 20 : 0};
    std::optional<ContextScope> scope;
    if (request.device != "cpu")
        scope.emplace(createContext(request.device));
    std::printf("# %s\njob,size,seconds,ns_per_voxel,device_bytes_per_voxel,error,skipped_levels\n",
                scope ? ocl::Device::getDefault().name().c_str() : "CPU");
    for (const double share : {0.1, 1.0}) {
        bench(request, unitGrid(dims, size, share));
        std::fflush(stdout);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
