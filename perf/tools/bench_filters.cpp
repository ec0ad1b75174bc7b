// Times the filters and the sampler, and prints `job,size,milliseconds` lines. bench_filters.py adds the peers.
// Usage: bench_filters DEVICE SIZE [JOB...]. A third number in SIZE, as in 512x512x512, is the depth, or for the 2D
// sampler the batch.
#include "timing.hpp"

using namespace cv;
using namespace cv::oclreg;

namespace {

/// The indices of `grid` turned by 14 degrees about its centre, from -1 to 1 between its outer edges.
Image turnedPoints(const Geometry& grid, int dims) {
    const Vec3d angles = dims == 3 ? Vec3d(0.1, 0.1, 0.2) : Vec3d(0, 0, 0.245);
    const Matx44d turn = Transform::euler(3, angles, {}, grid.center()).matrix();
    Image points(grid, PixelType::Float32, dims);
    auto* value = points.mat(Access::Overwrite).ptr<float>();
    for (int row = 0; row < grid.size[1] * grid.size[2]; ++row)
        for (int x = 0; x < grid.size[0]; ++x) {
            const int y = row % grid.size[1], z = row / grid.size[1];
            const Vec4d point = turn * Vec4d(x, y, z, 1);
            for (int axis = 0; axis < dims; ++axis)
                *value++ = static_cast<float>((2 * point[axis] + 1) / grid.size[axis] - 1);
        }
    return points;
}

template <class Array>
void timeJobs(const bench::Session& session) {
    const Image image = bench::noise(session.grid, CV_32F, 0, 100);
    const Array src = bench::arrayOf<Array>(image);
    Array dst, byPoints;
    // ITK allocates its result, so on the CPU each call does too.
    const auto filter = [&](const std::string& job, const std::function<void()>& call) {
        session.report(job, [&] {
            if (!session.onDevice())
                dst.release();
            call();
        });
    };
    filter("copy", [&] { oclreg::copyTo(src, dst); });
    filter("prefilter", [&] { bsplinePrefilter(src, dst); });
    for (const int sigma : {1, 4, 16})
        filter(format("gaussian-%d", sigma), [&] { gaussian(src, dst, sigma); });
    for (int axis = 0; axis < session.grid.dims; ++axis)
        filter(format("gaussian-4-%c", "xyz"[axis]), [&] { gaussianAlong(src, dst, axis, 4); });
    session.report("gaussian-4-new-image", [&] { gaussian(Image(src), 4); });
    filter("cast-int16", [&] { cast(src, dst, CV_16S); });
    filter("shrink-2", [&] { shrink(src, dst, 2); });
    session.report("pyramid", [&] { pyramid(Image(src)); });

    SamplerOptions options;
    options.normalized = true;
    for (int dims = session.grid.dims; dims >= 2; --dims) {
        const std::string forward = format("sample-%dd", dims), backward = format("gradients-%dd", dims);
        if (!session.wants(forward) && !session.wants(backward))
            continue;
        const Array points = bench::arrayOf<Array>(turnedPoints(session.grid, dims));
        const Array pull = bench::arrayOf<Array>(bench::noise(session.grid, CV_32F, -1, 1));
        session.report(forward, [&] { sample(src, points, dst, options); });
        session.report(backward, [&] { sampleGradients(src, points, pull, dst, byPoints, options); });
    }
}

} // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, timeJobs<Mat>, timeJobs<UMat>);
}
