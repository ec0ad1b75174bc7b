#include "../filter/workload.hpp"

namespace opencv_test {
namespace {

using namespace cv::oclreg;

class Sampler : public Filters {
protected:
    /// Each voxel's indices, sheared.
    static Image pointsFor(const Geometry& grid) {
        Image points(grid, PixelType::Float32, grid.dims);
        auto* value = points.mat(Access::Overwrite).ptr<float>();
        for (int k = 0; k < static_cast<int>(grid.total()); ++k) {
            const Vec3i index(k % grid.size[0], k / grid.size[0] % grid.size[1], k / grid.size[0] / grid.size[1]);
            for (int axis = 0; axis < grid.dims; ++axis)
                *value++ = static_cast<float>(0.9 * index[axis] + 0.1 * index[(axis + 1) % grid.dims]);
        }
        return points;
    }

    SamplerOptions options() const {
        SamplerOptions result;
        result.device = device();
        return result;
    }
};

PERF_TEST_P(Sampler, sample, FILTER_WORKLOADS) {
    const Image src = noise(CV_32F), points = pointsFor(src.geometry());
    TEST_CYCLE() wait(sample(src, points, options()));
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Sampler, sampleGradients, FILTER_WORKLOADS) {
    const Image src = noise(CV_32F), points = pointsFor(src.geometry()), pull = noise(CV_32F);
    TEST_CYCLE() wait(sampleGradients(src, points, pull, options()).image);
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
