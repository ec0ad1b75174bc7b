// Times the resampler. bench_resampling.py adds the peers. Usage: bench_resampling DEVICE SIZE [JOB...]
#include "timing.hpp"

#include <opencv2/imgproc.hpp>

using namespace cv;
using namespace cv::oclreg;
using namespace cv::oclreg::bench;

namespace {

struct Job {
    std::string name;
    Interpolation interpolation;
    int type;
    Transform transform;
};

/// A node every 8 voxels, each moved by up to 2.
Transform randomSpline(const Geometry& grid) {
    Geometry nodes = grid;
    for (int axis = 0; axis < grid.dims; ++axis) {
        nodes.size[axis] = grid.size[axis] / 8 + 4;
        nodes.spacing[axis] = 8;
        nodes.origin[axis] = -8;
    }
    return Transform::bspline(noise(nodes, CV_32FC(grid.dims), -2, 2));
}

/// The turn is by 14 degrees: in 3D, about an oblique axis.
std::vector<Job> jobsFor(const Geometry& grid, const std::string& device) {
    const Vec3d angles = grid.dims == 3 ? Vec3d(0.1, 0.1, 0.2) : Vec3d(0, 0, 0.245);
    const Transform turn = Transform::euler(grid.dims, angles, {}, grid.center()), spline = randomSpline(grid);
    const Transform field = Transform::field(toField(spline, grid, device));
    return {{"nearest", Interpolation::Nearest, CV_32F, turn},
            {"linear", Interpolation::Linear, CV_32F, turn},
            {"cubic", Interpolation::BSpline, CV_32F, turn},
            {"bspline-transform", Interpolation::Linear, CV_32F, spline},
            {"turned-bspline-transform", Interpolation::Linear, CV_32F, Transform::compose({turn, spline})},
            {"field", Interpolation::Linear, CV_32F, field},
            {"label-uint8", Interpolation::Label, CV_8U, turn},
            {"nearest-uint8", Interpolation::Nearest, CV_8U, turn},
            {"linear-int16", Interpolation::Linear, CV_16S, turn},
            {"linear-uint8", Interpolation::Linear, CV_8U, turn},
            {"linear-uint8x3", Interpolation::Linear, CV_8UC3, turn}};
}

template <class Array>
void timeJob(const Session& session, const Job& job) {
    const Image image = noise(session.grid, job.type, 0, 100);
    const auto src = arrayOf<Array>(image);
    ResampleOptions options;
    options.interpolation = job.interpolation;
    Array dst;
    // As the peers do: ITK allocates its result, and the others are given one.
    if (!session.onDevice() && session.grid.dims == 3)
        session.report(job.name, [&] { resample(image, job.transform, session.grid, options); });
    else
        session.report(job.name, [&] { resample(src, dst, job.transform, Geometry(), options); });

    if (session.grid.dims == 2 && job.transform.isLinear() && job.interpolation <= Interpolation::Linear) {
        const Matx44d m = job.transform.matrix();
        const Matx23d matrix(m(0, 0), m(0, 1), m(0, 3), m(1, 0), m(1, 1), m(1, 3));
        const int flags =
            WARP_INVERSE_MAP | (job.interpolation == Interpolation::Linear ? INTER_LINEAR : INTER_NEAREST);
        session.report("warpAffine-" + job.name, [&] { warpAffine(src, dst, matrix, src.size(), flags); });
    }
}

template <class Array>
void timeAll(const Session& session) {
    for (const Job& job : jobsFor(session.grid, session.device))
        if (session.wants(job.name))
            timeJob<Array>(session, job);
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv, timeAll<Mat>, timeAll<UMat>);
}
